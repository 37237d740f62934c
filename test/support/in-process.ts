import { Readable } from "node:stream";
import { vi } from "vitest";
import { main } from "../../src/cli/main.ts";
import { type Run, type RunOptions, scratch, standInEnv } from "./index.ts";

function capture(stream: NodeJS.WriteStream): () => string {
  let text = "";
  vi.spyOn(stream, "write").mockImplementation((chunk, done) => {
    text += chunk;
    if (typeof done === "function") queueMicrotask(done);
    return true;
  });
  return () => text;
}

/** As `shield`, but from source and inside this process, which is quicker and counts towards coverage. */
export async function shieldInProcess(
  args: readonly string[],
  { cwd = scratch(), input = "", env = {} }: RunOptions = {},
): Promise<Run> {
  const home = process.cwd();
  const [stdout, stderr] = [capture(process.stdout), capture(process.stderr)];
  vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([Buffer.from(input)]) as typeof process.stdin);
  for (const [name, value] of Object.entries({ ...standInEnv(env.HOME), ...env })) vi.stubEnv(name, value);
  process.chdir(cwd);
  try {
    await main(args);
    return { status: Number(process.exitCode ?? 0), stdout: stdout(), stderr: stderr() };
  } finally {
    process.exitCode = undefined;
    process.chdir(home);
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  }
}
