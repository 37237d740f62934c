import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";

export const ROOT = join(import.meta.dirname, "../..");

/** The built command, for tests that need to start it themselves. */
export const SHIELD = join(ROOT, "dist/shield.cjs");

const folders: string[] = [];

afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new folder that holds `files`. It is removed when the test file ends. */
export function scratch(files: Readonly<Record<string, string | Uint8Array>> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "shield-test-")));
  folders.push(folder);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

/** An environment in which every per-user folder is under `home`, and nothing else of the real user's is set. */
export const standInEnv = (home: string = scratch()): Record<string, string> => ({
  PATH: process.env.PATH ?? "",
  HOME: home,
  XDG_CONFIG_HOME: join(home, ".config"),
  XDG_CACHE_HOME: join(home, ".cache"),
  XDG_DATA_HOME: join(home, ".local/share"),
  XDG_STATE_HOME: join(home, ".local/state"),
});

export interface RunOptions {
  readonly cwd?: string;
  readonly input?: string | Uint8Array;
  /** Give the same `HOME` to runs that should share configuration and a ledger. */
  readonly env?: Readonly<Record<string, string>>;
}

export interface Run {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs the built `shield` command to its end. */
export function shield(args: readonly string[], { cwd = scratch(), input = "", env = {} }: RunOptions = {}): Run {
  const { status, stdout, stderr } = spawnSync(process.execPath, [SHIELD, ...args], {
    cwd,
    input,
    env: { ...standInEnv(env.HOME), ...env },
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
    timeout: 100_000,
  });
  return { status, stdout, stderr };
}
