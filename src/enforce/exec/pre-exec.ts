import type { PreExecHook } from "../config/schema.ts";
import { describeExit, runProcess } from "./process.ts";
import type { Objection, Pending, Plugin } from "./types.ts";

const DEFAULT_TIMEOUT_MS = 5000;
const SHOWN_OUTPUT_BYTES = 2000;

/** Runs programs in order before each command, which they are given as JSON on stdin. The first to fail denies it. */
export function preExecPlugin(hooks: readonly PreExecHook[]): Plugin {
  return {
    name: "pre_exec",
    async before(pending: Pending): Promise<Objection | undefined> {
      for (const { command, timeout_ms = DEFAULT_TIMEOUT_MS, cwd = pending.cwd } of hooks) {
        const { exit, stdout, stderr } = await runProcess(command, {
          cwd,
          env: process.env,
          stdin: Buffer.from(`${JSON.stringify(pending)}\n`),
          timeoutMs: timeout_ms,
          maxOutputBytes: SHOWN_OUTPUT_BYTES,
        });
        if (exit.code === 0) continue;
        const how = exit.error ? `could not start: ${exit.error}` : describeExit(exit);
        const detail = exit.timedOut ? ` after ${timeout_ms} ms` : "";
        const said = stderr.text.trim() || stdout.text.trim();
        return { decision: "deny", reason: `the pre-exec hook ${command[0]} ${how}${detail}${said && `: ${said}`}` };
      }
      return undefined;
    },
  };
}
