import { statSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import { isShipped } from "./resolver.ts";

export interface PolicyFile {
  readonly path: string;
  /** Its path below the folder that it was found in, without the extension. */
  readonly name: string;
}

async function policiesAt(path: string): Promise<PolicyFile[]> {
  if (isShipped(path) || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    return [{ path, name: basename(path, extname(path)) }];
  }
  const { glob } = await import("tinyglobby");
  const found = await glob("**/*.shield", { cwd: path, ignore: ["**/node_modules/**"] });
  if (found.length === 0) throw new Error(`no .shield file in ${path}; \`shield init\` writes one to start from`);
  return found.sort().map((file) => ({ path: join(path, file), name: file.slice(0, -".shield".length) }));
}

/** Expands `PATH…`: folders are searched, except for hidden ones and `node_modules`. None means the current folder. */
export async function findPolicies(paths: readonly string[]): Promise<PolicyFile[]> {
  const files = (await Promise.all((paths.length > 0 ? paths : ["."]).map(policiesAt))).flat();
  return [...new Map(files.map((file) => [resolve(file.path), file])).values()];
}
