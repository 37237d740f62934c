import type { Externs } from "../../runtime/types.ts";
import { explained } from "./errors.ts";
import { importFile } from "./import-file.ts";

/** Loads `--externs FILE`: a module whose named exports, or default export, hold the functions. */
export async function loadExterns(path: string | undefined): Promise<Externs> {
  if (path === undefined) return {};
  try {
    const { default: grouped, ...named } = await importFile(path);
    return { ...(grouped as Externs), ...(named as Externs) };
  } catch (cause) {
    throw explained(`cannot load externs from ${path}`, cause);
  }
}
