import { writeSync } from "node:fs";
import { parseOr } from "../../../runtime/json.ts";
import { messageOf } from "../../system/errors.ts";
import { EXIT } from "../../system/exit.ts";
import { decodeText, MAX_INPUT_BYTES, tooLarge } from "../../system/read.ts";
import type { GuardOptions } from "../config/guard.ts";
import { setDeadline } from "../policy/interruptible.ts";
import { type Reply, replyTo } from "./answer.ts";
import type { HostName } from "./hosts/index.ts";

export { isHost } from "./hosts/index.ts";

/** Under the time after which a host gives up on a hook, and runs the call. */
const DEADLINE_MS = 45_000;
const LATE = `it had no answer after ${DEADLINE_MS / 1000} s`;

const CHUNK_BYTES = 65_536;

/** Set for the process that runs the user's own code. Its reply goes to this descriptor, which nothing else knows. */
const INNER = "SHIELD_HOOK_INNER";
const INNER_REPLY = 3;

/**
 * Answers one event and ends the process. Most hosts run the call when a hook crashes,
 * so each way out but the last line's is exit code 2 with a reason, which blocks on all of them.
 */
export async function runHook(host: HostName, options?: GuardOptions): Promise<void> {
  const endsAt = Date.now() + DEADLINE_MS;
  const isInner = process.env[INNER] === String(process.ppid);
  let problem: string | undefined = "it ended without an answer";
  const block = (error: unknown): never => {
    problem = messageOf(error);
    process.exit();
  };
  process.on("uncaughtException", block);
  process.on("exit", () => {
    process.exitCode = problem === undefined ? 0 : EXIT.error;
    if (problem === undefined) return;
    if (isInner) writeAll(INNER_REPLY, JSON.stringify({ problem }));
    else writeAll(2, `shield: the call is blocked, because the hook failed: ${problem}\n`);
  });
  // The outer process keeps the time for both.
  if (!isInner) setTimeout(block, DEADLINE_MS, LATE);
  setDeadline(endsAt);

  try {
    const input = await readStandardInput();
    const answered = await replyTo(host, input, options, isInner ? undefined : () => replyApart(input, endsAt));
    const { reply, notice } = answered;
    if (isInner) writeAll(INNER_REPLY, JSON.stringify(answered));
    if (!isInner && reply) writeAll(1, `${JSON.stringify(reply)}\n`);
    if (!isInner && notice) writeAll(2, `${notice}\n`);
  } catch (error) {
    block(error);
  }
  problem = undefined;
  process.exit();
}

/**
 * Has another process answer, for a configuration with plugins or externs. Nothing in this one could stop their
 * synchronous work, outlive their crash, or keep what they print out of the reply.
 */
function replyApart(input: string, endsAt: number): Reply {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { output, error, signal } = spawnSync(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    input,
    env: { ...process.env, [INNER]: String(process.pid) },
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    encoding: "utf8",
    maxBuffer: 2 * MAX_INPUT_BYTES,
    timeout: Math.max(1, endsAt - Date.now()),
    killSignal: "SIGKILL",
  });
  const [, printed = "", complained = "", sent] = output ?? [];
  writeAll(2, `${printed}${complained}`);
  if (!sent)
    throw new Error(Object(error).code === "ETIMEDOUT" ? LATE : (error?.message ?? `it was ended by ${signal}`));
  const answered = JSON.parse(sent);
  if (answered.problem) throw new Error(answered.problem);
  return answered;
}

/** Ends with the JSON object, since a host may keep the stream open while it waits for the reply. */
async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  const whole = (): string => decodeText(Buffer.concat(chunks), "the hook's input");
  // No deadline can end a plain read that blocks, and the stream's iterator takes a millisecond longer.
  await new Promise<void>((resolve, reject) => {
    process.stdin.on("end", resolve).on("error", reject);
    process.stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_INPUT_BYTES) reject(tooLarge("the hook's input"));
      // A full chunk has more behind it, and parsing after each one would be quadratic.
      else if (chunk.length < CHUNK_BYTES && /}\s*$/.test(chunk.subarray(-16).toString()) && isJson(whole())) resolve();
    });
  });
  return whole();
}

const isJson = (text: string): boolean => parseOr(text) !== undefined;

/** Setting up `process.stdout` takes milliseconds. A host may hand over a pipe that does not block. */
function writeAll(fd: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
