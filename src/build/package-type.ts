import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isObject } from "../../runtime/json.ts";
import { readJson } from "../system/read.ts";

/** The package.json, if any, that makes Node read the `.js` file at `path` as CommonJS. */
export function commonJsManifest(path: string): string | undefined {
  const folder = dirname(resolve(path));
  const manifest = join(folder, "package.json");
  if (!existsSync(manifest)) return dirname(folder) === folder ? undefined : commonJsManifest(folder);
  const fields = readJson(manifest);
  return isObject(fields) && fields.type === "commonjs" ? manifest : undefined;
}
