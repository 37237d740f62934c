import { type ChildProcess, spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { relaySignals } from "./signals.ts";

export interface ProcessOptions {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** `none` by default. */
  readonly stdin?: "none" | "inherit" | Uint8Array | undefined;
  /** `capture` by default. `inherit` hands the child this process's own stdout and stderr. */
  readonly output?: "capture" | "inherit" | undefined;
  /** How much of each stream is kept. The rest is read and dropped. */
  readonly maxOutputBytes: number;
  /** Given all of the captured output as it comes, also past the cap. */
  readonly onStdout?: ((chunk: Uint8Array) => void) | undefined;
  readonly onStderr?: ((chunk: Uint8Array) => void) | undefined;
  /** Past this, the command and every process that it started are killed. */
  readonly timeoutMs?: number | undefined;
  /** Aborting kills as a time-out does. */
  readonly signal?: AbortSignal | undefined;
}

export interface ExitStatus {
  /** Null if the process was ended by a signal, or never started. */
  readonly code: number | null;
  readonly signal: string | null;
  readonly notFound: boolean;
  readonly timedOut: boolean;
  /** Why it could not be started. */
  readonly error?: string;
}

export interface Output {
  readonly bytes: Uint8Array;
  /** The bytes as UTF-8. */
  readonly text: string;
  readonly truncated: boolean;
}

export interface ProcessResult {
  readonly exit: ExitStatus;
  readonly stdout: Output;
  readonly stderr: Output;
}

/** After a kill, how long to wait for output that a process outside the group may hold open for ever. */
const DRAIN_MS = 100;

/** Runs an argv with no shell in between. How it ended is the result, never an exception. */
export async function runProcess(
  [program = "", ...args]: readonly string[],
  options: ProcessOptions,
): Promise<ProcessResult> {
  const { cwd, env, stdin = "none", output = "capture", timeoutMs, signal } = options;
  // A group of its own lets a kill reach the whole tree, but costs the child its controlling terminal.
  const detached = process.platform !== "win32" && (timeoutMs !== undefined || signal !== undefined);
  const input = stdin === "none" ? "ignore" : stdin === "inherit" ? stdin : "pipe";
  const streams = output === "inherit" ? output : "pipe";

  let child: ChildProcess;
  const send = (name: NodeJS.Signals): void => {
    try {
      if (detached && child.pid) process.kill(-child.pid, name);
      else child.kill(name);
    } catch {
      // It has already gone.
    }
  };
  // Before the spawn, or a signal that came just after it would leave an orphan.
  const stopRelaying = relaySignals({ send, detached, foreground: output === "inherit" });
  try {
    child = spawn(program, args, { cwd, env, detached, stdio: [input, streams, streams] });
  } catch (error) {
    stopRelaying();
    const nothing = toOutput([], false);
    return { exit: failedStart(program, error as Error), stdout: nothing, stderr: nothing };
  }

  const kill = (): void => {
    send("SIGKILL");
    setTimeout(() => [child.stdout, child.stderr].map((stream) => stream?.destroy()), DRAIN_MS).unref();
  };
  let timedOut = false;
  const expire = (): void => {
    timedOut = true;
    kill();
  };
  const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
  signal?.addEventListener("abort", kill);
  if (signal?.aborted) kill();

  const stdout = capture(child.stdout, options.maxOutputBytes, options.onStdout);
  const stderr = capture(child.stderr, options.maxOutputBytes, options.onStderr);
  // A child may exit without reading its input.
  if (typeof stdin !== "string") child.stdin?.on("error", () => {}).end(stdin);

  const exit = await new Promise<ExitStatus>((resolve) => {
    child.on("error", (error) => child.pid === undefined && resolve(failedStart(program, error)));
    child.on("close", (code, signal) => resolve({ code, signal, notFound: false, timedOut }));
  });
  clearTimeout(timer);
  signal?.removeEventListener("abort", kill);
  stopRelaying();
  return { exit, stdout: stdout(), stderr: stderr() };
}

export function describeExit({ code, signal, timedOut, error }: ExitStatus): string {
  if (error) return error;
  if (timedOut) return "timed out";
  return signal ? `was ended by ${signal}` : `exited with code ${code}`;
}

const START_ERRORS: Readonly<Record<string, string>> = {
  ENOENT: "command not found",
  EACCES: "permission denied",
  E2BIG: "the arguments are too long",
};

function failedStart(program: string, { code = "", message }: NodeJS.ErrnoException): ExitStatus {
  const error = `${program}: ${START_ERRORS[code] ?? message}`;
  return { code: null, signal: null, notFound: code === "ENOENT", timedOut: false, error };
}

function capture(stream: Readable | null, limit: number, onChunk?: (chunk: Uint8Array) => void): () => Output {
  const chunks: Buffer[] = [];
  let size = 0;
  stream?.on("data", (chunk: Buffer) => {
    if (size < limit) chunks.push(chunk.subarray(0, limit - size));
    size += chunk.length;
    onChunk?.(chunk);
  });
  return () => toOutput(chunks, size > limit);
}

function toOutput(chunks: readonly Buffer[], truncated: boolean): Output {
  const bytes = Buffer.concat(chunks);
  // Streaming holds back a character that the cap cut in two.
  return { bytes, text: new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes, { stream: truncated }), truncated };
}
