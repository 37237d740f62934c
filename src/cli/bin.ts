#!/usr/bin/env node
// The `shield` command, built as CommonJS to skip the ES module loader. It starts a bundle from cached bytecode.
// A hook runs before each of an agent's commands, so it has a small bundle of its own, with no argument parser.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type * as hook from "../enforce/hook/run.ts";
import { buildId } from "../system/build-id.ts";
import { cachedFunction } from "../system/code-cache.ts";
import { messageOf } from "../system/errors.ts";
import { EXIT } from "../system/exit.ts";
import type * as commands from "./main.ts";
import { SUMMARIES } from "./summaries.ts";

function loadBundle<Exports>(file: string, cacheName: string): Exports {
  const path = join(__dirname, file);
  const bundle = { exports: {} };
  const parameters = ["module", "require", "__filename", "importModule"];
  const evaluate = cachedFunction(cacheName, buildId, parameters, readFileSync(path, "utf8"));
  evaluate(bundle, require, path, (specifier: string) => import(specifier));
  return bundle.exports as Exports;
}

async function start(args: readonly string[]): Promise<void> {
  const [command = "", host = ""] = args;
  if (command === "hook" && args.length === 2) {
    const { isHost, runHook } = loadBundle<typeof hook>("hook.cjs", "hook");
    if (isHost(host)) return runHook(host);
  }
  // The cache holds only what ran, so each command has its own.
  const job = Object.hasOwn(SUMMARIES, command) && !args.includes("--help") ? command : "help";
  return loadBundle<typeof commands>("cli.cjs", `cli-${job}`).runCommand(args);
}

// Node would answer this signal by opening its debugger, through which any local process could change a decision.
process.on("SIGUSR1", () => {});

start(process.argv.slice(2)).catch((error: unknown) => {
  // For a hook, any other code would let the command run.
  process.exitCode = EXIT.error;
  process.stderr.write(`shield: could not start: ${messageOf(error)}\n`);
});
