import { readSync, writeSync } from "node:fs";
import { messageOf } from "../../system/errors.ts";
import { EXIT } from "../../system/exit.ts";
import { decodeText, MAX_INPUT_BYTES, tooLarge } from "../../system/read.ts";
import type { GuardOptions } from "../config/guard.ts";
import { replyTo } from "./answer.ts";
import { hostNamed } from "./hosts.ts";

/** Under the shortest time after which a host gives up on a hook, and runs the command. */
const DEADLINE_MS = 45_000;

/**
 * Answers one call and ends the process. Every host runs the command when a hook crashes,
 * so each way out but the last line's is exit code 2 with a reason, which blocks on all of them.
 */
export async function runHook(host: string, options?: GuardOptions): Promise<void> {
  let problem: string | undefined = "it ended without an answer";
  const block = (error: unknown): never => {
    problem = messageOf(error);
    process.exit();
  };
  process.on("uncaughtException", block);
  process.on("exit", () => {
    process.exitCode = problem === undefined ? 0 : EXIT.error;
    if (problem !== undefined) writeAll(2, `shield: the command is blocked, because the hook failed: ${problem}\n`);
  });
  setTimeout(block, DEADLINE_MS, `it had no answer after ${DEADLINE_MS / 1000} s`);
  // A plugin's `console.log` would spoil the reply, and a host takes a spoilt reply as a yes.
  Object.defineProperty(process, "stdout", { get: () => process.stderr });

  try {
    const { reply, notice } = await replyTo(hostNamed(host), readStandardInput(), options);
    if (reply) writeAll(1, `${JSON.stringify(reply)}\n`);
    if (notice) writeAll(2, `${notice}\n`);
  } catch (error) {
    block(error);
  }
  problem = undefined;
  process.exit();
}

// These use the descriptors directly, since setting up `process.stdin` and `process.stdout` takes milliseconds.

function readStandardInput(): string {
  const chunks: Buffer[] = [];
  for (let size = 0; size <= MAX_INPUT_BYTES; ) {
    const chunk = Buffer.allocUnsafe(65_536);
    const length = whenReady(() => readSync(0, chunk));
    if (length === 0) return decodeText(Buffer.concat(chunks), "the hook's input");
    chunks.push(Buffer.from(chunk.subarray(0, length)));
    size += length;
  }
  throw tooLarge("the hook's input");
}

function writeAll(fd: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(fd, bytes, done));
}

/** A host may hand over a pipe that does not block. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
