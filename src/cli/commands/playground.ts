import { spawn } from "node:child_process";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { type Command, Option } from "commander";
import { HOST, servePlayground } from "../../author/playground/server.ts";
import { writeSite } from "../../author/playground/site.ts";
import { printError, write } from "../../system/output.ts";
import { readSource } from "../../system/resolver.ts";
import { between } from "../command-options.ts";

interface PlaygroundOptions {
  readonly port: number;
  readonly open: boolean;
  readonly out?: string;
}

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

export function define(command: Command): void {
  command
    .description("Try policies in a browser. Everything runs in the page, and no file is changed.")
    .argument("[file]", "a policy to open, in place of the first example")
    .addOption(
      new Option("--port <number>", "where to listen").argParser(between(0, 65_535)).default(0, "any free port"),
    )
    .option("--no-open", "only print the address")
    .addOption(new Option("--out <folder>", "write the page there, for any static host").conflicts("port"))
    .action(playground);
}

function openBrowser(url: string): void {
  spawn(OPENERS[process.platform] ?? "xdg-open", [url], { stdio: "ignore", detached: true })
    .on("error", () => printError("found no browser to start; open that address in one"))
    .unref();
}

async function playground(file: string | undefined, { port, open, out }: PlaygroundOptions): Promise<void> {
  if (out !== undefined) {
    writeSite(out, file);
    return write(`Wrote the playground to ${out}\n`);
  }
  // A file that cannot be read is reported here, and not only in the page.
  if (file !== undefined) readSource(file);
  const stopped = Promise.race(["SIGINT", "SIGTERM"].map((signal) => once(process, signal)));
  const server = await servePlayground(port, file);
  const url = `http://${HOST}:${(server.address() as AddressInfo).port}/`;
  await write(`The playground is at ${url}\n`);
  if (open) openBrowser(url);
  await stopped;
  server.close().closeAllConnections();
}
