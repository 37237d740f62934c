import { statSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { isShipped } from "./resolver.ts";

export interface PolicyFile {
  readonly path: string;
  /** Its path below the folder that it was found in, without the extension. */
  readonly name: string;
}

/** The files that fit below a folder, in order. Nothing if the path is not a folder. */
async function search(path: string, pattern: string, signal?: AbortSignal): Promise<string[] | undefined> {
  if (isShipped(path) || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const { glob } = await import("tinyglobby");
  return (await glob(pattern, { cwd: path, ignore: ["**/node_modules/**"], signal })).sort();
}

async function policiesAt(path: string, signal?: AbortSignal): Promise<PolicyFile[]> {
  const found = await search(path, "**/*.shield", signal);
  if (!found) return [{ path, name: basename(path, extname(path)) }];
  if (found.length === 0) throw new Error(`no .shield file in ${path}; \`shield init\` writes one to start from`);
  return found.map((file) => ({ path: join(path, file), name: file.slice(0, -".shield".length) }));
}

/** Expands `PATH…`: folders are searched, except for hidden ones and `node_modules`. None means the current folder. */
export async function findPolicies(paths: readonly string[], signal?: AbortSignal): Promise<PolicyFile[]> {
  const files = (await Promise.all((paths.length > 0 ? paths : ["."]).map((path) => policiesAt(path, signal)))).flat();
  return [...new Map(files.map((file) => [resolve(file.path), file])).values()];
}

async function transcriptsAt(path: string): Promise<string[]> {
  // Beside files of lines, a .json file is an index or a state.
  let found = await search(path, "**/*.{jsonl,ndjson}");
  if (found?.length === 0) found = await search(path, "**/*.json");
  if (found?.length === 0) throw new Error(`no .jsonl, .ndjson or .json file in ${path}`);
  return found?.map((file) => join(path, file)) ?? [path];
}

export async function findTranscripts(paths: readonly string[]): Promise<string[]> {
  const files = (await Promise.all(paths.map(transcriptsAt))).flat();
  return [...new Map(files.map((file) => [resolve(file), file])).values()];
}
