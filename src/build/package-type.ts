import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { ModuleFormat } from "../../compiler/emit/index.ts";
import { isObject } from "../../runtime/json.ts";
import { readJson } from "../system/read.ts";

/** The format for a `.js` file at `path`. Where no package.json says, Node tells an ES module by its syntax. */
export function formatAt(path: string): ModuleFormat {
  const folder = dirname(resolve(path));
  const manifest = join(folder, "package.json");
  if (!existsSync(manifest)) return dirname(folder) === folder ? "esm" : formatAt(folder);
  const fields = readJson(manifest);
  return isObject(fields) && fields.type === "commonjs" ? "cjs" : "esm";
}
