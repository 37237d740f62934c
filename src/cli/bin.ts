#!/usr/bin/env node
// The `shield` command, built as CommonJS. A hook runs before each of an agent's commands, so it skips
// the ES module loader and the argument parser, and is one bundle that starts from cached bytecode.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildId } from "../build-id.ts";
import { cachedFunction } from "../config/code-cache.ts";
import { messageOf } from "../errors.ts";
import type * as hook from "../hook/run.ts";
import { EXIT } from "./exit.ts";

function loadHook(): typeof hook {
  const path = join(__dirname, "hook.cjs");
  const bundle = { exports: {} };
  cachedFunction(
    "hook",
    buildId,
    ["module", "require", "__filename"],
    readFileSync(path, "latin1"),
  )(bundle, require, path);
  return bundle.exports as typeof hook;
}

async function start([command, host = "", ...rest]: readonly string[]): Promise<unknown> {
  const isHook = command === "hook" && rest.length === 0 && ["claude", "codex", "gemini", "cursor"].includes(host);
  return isHook ? loadHook().runHook(host) : import("./shield.ts");
}

start(process.argv.slice(2)).catch((error: unknown) => {
  // For a hook, any other code would let the command run.
  process.exitCode = EXIT.error;
  process.stderr.write(`shield: could not start: ${messageOf(error)}\n`);
});
