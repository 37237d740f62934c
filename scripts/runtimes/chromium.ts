import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { ENV, isRoot, run, TIMEOUT_MS } from "./tools.ts";

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  ...(isRoot ? ["--no-sandbox"] : []),
];

const CSP = "default-src 'none'; script-src 'self'; connect-src 'self'";

const PAGE_SCRIPT = `
function canEval() {
  try { return Function("return true")(); } catch { return false; }
}
const replies = canEval() ? Promise.reject("the CSP is not in force") : import("./suite.js").then(({ run }) => run());
fetch("/replies", { method: "POST", body: await replies.catch(String) });`;

/** What `run` in the project's suite.js gives in a page that may not use `eval`. */
export async function runInChromium(project: string): Promise<string> {
  const script = run(project, ["esbuild", "--bundle", "--format=esm", "--minify"], PAGE_SCRIPT);
  const server = createServer((request: IncomingMessage, response: ServerResponse) => {
    if (request.method === "POST") return void text(request).then((replies) => server.emit("replies", replies));
    const isScript = request.url === "/page.js";
    response.setHeader("Content-Security-Policy", CSP);
    response.setHeader("Content-Type", `text/${isScript ? "javascript" : "html"}; charset=utf-8`);
    response.end(isScript ? script : '<!doctype html><script type="module" src="/page.js"></script>');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const args = [...FLAGS, `--user-data-dir=${join(project, "profile")}`, url];
  const chromium = spawn("chromium", args, { env: ENV, stdio: "ignore" });
  const exited = once(chromium, "exit");
  try {
    const [replies] = await once(server, "replies", { signal: AbortSignal.timeout(TIMEOUT_MS) });
    return replies;
  } finally {
    chromium.kill();
    await exited;
    server.close().closeAllConnections();
  }
}
