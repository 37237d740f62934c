import { afterEach, vi } from "vitest";
import { scratch, standInEnv } from "../support/index.ts";

afterEach(() => vi.unstubAllEnvs());

export const USER_FILE = ".config/shield/config.toml";

/** Gives this process a stand-in home that holds `files`, until the test ends. */
export function useHome(files: Readonly<Record<string, string>> = {}): string {
  const home = scratch(files);
  const own = Object.keys(process.env).filter((name) => /^(SHIELD|CLAUDE|CODEX|GEMINI|COPILOT)_/.test(name));
  const cleared = Object.fromEntries(own.map((name) => [name, ""]));
  for (const [name, value] of Object.entries({ ...standInEnv(home), ...cleared })) vi.stubEnv(name, value);
  return home;
}
