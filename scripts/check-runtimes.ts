// Runs the conformance suite on Deno, Bun, workerd, Chromium and Wasmer, which it installs, and compares each reply
// with Node's. The package must have been built.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { transformSync } from "esbuild";
import { asModule, emitModule } from "../compiler/emit/index.ts";
import { buildWasm } from "../src/build/wasm/build.ts";
import { conformanceSuite } from "../test/conformance/suite.ts";
import { runInChromium } from "./runtimes/chromium.ts";
import { CHECKOUT, installRuntimes, run } from "./runtimes/tools.ts";
import { checkWorkerExample, withWorker } from "./runtimes/workerd.ts";

const parts = conformanceSuite();
const requests = parts.flatMap(({ requests }) => requests);
const project = mkdtempSync(join(tmpdir(), "shield-runtimes-"));

const write = (name: string, contents: string | Uint8Array): void => writeFileSync(join(project, name), contents);

/** A project with the package, the built policies, and a suite.js whose `run` gives a line for each request. */
function writeProject(): void {
  for (const name of ["package.json", "dist"]) {
    cpSync(join(CHECKOUT, name), join(project, "node_modules/shieldlang", name), { recursive: true });
  }
  const [, ...installed] = run(CHECKOUT, ["npm", "ls", "--all", "--parseable", "--omit=dev", "--omit=peer"])
    .trim()
    .split("\n");
  for (const folder of installed) cpSync(folder, join(project, relative(CHECKOUT, folder)), { recursive: true });
  write("package.json", JSON.stringify({ type: "module", dependencies: { shieldlang: "*" } }));
  for (const { name, program } of parts) write(`${name}.js`, asModule(emitModule(program)).code);
  write("replay.js", transformSync(readFileSync(join(CHECKOUT, "test/conformance/replay.ts")), { loader: "ts" }).code);
  write(
    "suite.js",
    `import { Session } from "shieldlang/runtime";
    import { replayer } from "./replay.js";
    ${parts.map(({ name }, index) => `import * as policy${index} from "./${name}.js";`).join("\n")}
    const parts = [${parts.map(({ requests }, index) => `[policy${index}, ${JSON.stringify(requests)}]`)}];
    export const run = () => parts.flatMap(([policy, requests]) => requests.map(replayer(policy, Session))).join("\\n");`,
  );
  write("print.js", 'import { run } from "./suite.js"; console.log(run());');
  write("serve.js", 'import { run } from "./suite.js"; export default { fetch: () => new Response(run()) };');
}

async function runOnWasmer(): Promise<string> {
  const driver = join(CHECKOUT, "examples/wasmer/ndjson.wat");
  let replies = "";
  for (const { program, requests } of parts) {
    write("policy.wasm", await buildWasm(program, { repair: true }));
    run(project, [
      "wasm-merge",
      "--enable-bulk-memory",
      "--enable-bulk-memory-opt",
      "policy.wasm",
      "policy",
      driver,
      "driver",
      "-o",
      "command.wasm",
    ]);
    replies += run(project, ["wasmer", "run", "command.wasm"], requests.join("\n"));
  }
  return replies;
}

const TARGETS: Record<string, () => string | Promise<string>> = {
  Deno: () => run(project, ["deno", "run", "--no-remote", "--cached-only", "--node-modules-dir=manual", "print.js"]),
  Bun: () => run(project, ["bun", "--no-install", "print.js"]),
  workerd: () => withWorker(project, "serve.js", async (url) => (await fetch(url)).text()),
  Chromium: () => runInChromium(project),
  Wasmer: runOnWasmer,
};

try {
  installRuntimes();
  writeProject();
  const expected = run(project, [process.execPath, "print.js"]).trimEnd().split("\n");
  assert.equal(expected.length, requests.length);
  for (const [target, answer] of Object.entries(TARGETS)) {
    const replies = (await answer()).split("\n");
    const differences = requests.flatMap((request, index) =>
      replies[index] === expected[index]
        ? []
        : [`${request}\n  Node: ${expected[index]}\n  ${target}: ${replies[index]}`],
    );
    console.log(
      `${target}: ${requests.length - differences.length} of ${requests.length} replies are the same as Node's`,
    );
    for (const difference of differences.slice(0, 5)) console.error(difference);
    if (differences.length > 0) process.exitCode = 1;
  }
  await checkWorkerExample(project);
  console.log("The worker example: ok");
} finally {
  rmSync(project, { recursive: true, force: true, maxRetries: 5 });
}
