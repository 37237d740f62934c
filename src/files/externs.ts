import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Externs } from "../../runtime/types.ts";

/** Loads `--externs FILE`: a module whose named exports, or default export, hold the functions. */
export async function loadExterns(path: string | undefined): Promise<Externs> {
  if (path === undefined) return {};
  try {
    const { default: grouped, ...named } = await import(pathToFileURL(resolve(path)).href);
    return { ...grouped, ...named };
  } catch (cause) {
    throw new Error(`cannot load externs from ${path}: ${(cause as Error).message}`, { cause });
  }
}
