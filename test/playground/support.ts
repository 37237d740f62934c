import { spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll } from "vitest";
import { SHIELD, scratch, standInEnv } from "../support/index.ts";

const running = [];

afterAll(() => {
  for (const child of running) child.kill();
});

/** Starts `shield playground`, which is stopped when the test file ends. */
export async function startPlayground(args = ["--no-open"], { cwd = scratch(), env = {} } = {}) {
  const child = spawn(process.execPath, [SHIELD, "playground", ...args], { cwd, env: { ...standInEnv(), ...env } });
  running.push(child);
  const [line] = await once(child.stdout, "data");
  return { child, url: /http:\S+/.exec(String(line))[0] };
}
