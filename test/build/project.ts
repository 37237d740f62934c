import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch } from "../support/index.ts";

/** A scratch project that has the built package installed. */
export function project(files: Readonly<Record<string, string>>): string {
  const folder = scratch({ "package.json": '{ "type": "module" }', ...files });
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  symlinkSync(ROOT, join(folder, "node_modules/shieldlang"), "junction");
  return folder;
}
