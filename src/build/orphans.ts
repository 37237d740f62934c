import { statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { glob } from "tinyglobby";
import { existingBytes } from "../system/write.ts";
import { MARK, type Target } from "./outputs.ts";

interface Output {
  /** Matches a file's name. Its first group is the name of the policy. */
  readonly name: RegExp;
  readonly isOurs: (bytes: Buffer, name: RegExpExecArray) => boolean;
}

const isMarked = (bytes: Buffer): boolean => bytes.indexOf(MARK) === 0;

const OUTPUTS: Readonly<Record<Target, Output>> = {
  js: { name: /^(?!.*\.shield\.d\.ts$)(.+?)\.(?:js|d\.ts)$/, isOurs: isMarked },
  types: { name: /^(.+)\.shield\.d\.ts$/, isOurs: isMarked },
  wasm: { name: /^(.+)\.wasm$/, isOurs: (bytes) => bytes.includes("shield_call") },
  schema: { name: /^(.+)\.(\w+)\.schema\.json$/, isOurs: (bytes, name) => bytes.includes(`"title": "${name[2]}"`) },
};

async function filesIn(folder: string, pattern: string): Promise<string[]> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const found = await glob(pattern, { cwd: folder, ignore: ["**/node_modules/**"] });
  return found.sort().map((file) => join(folder, file));
}

interface Build {
  readonly target: Target;
  /** Where it puts its output. */
  readonly folders: readonly string[];
  readonly policies: readonly string[];
  readonly outputs: readonly string[];
}

/**
 * What an earlier build left, and no policy builds any more. Several builds may share a folder, so a file is spared if
 * a policy outside this build has its name.
 */
export async function findOrphans({ target, folders, policies, outputs }: Build): Promise<string[]> {
  const known = new Set([...policies, ...outputs].map((path) => resolve(path)));
  const isOutside = (path: string): boolean => !known.has(resolve(path));
  const others = (await filesIn(".", "**/*.shield")).filter(isOutside);
  const spared = new Set(others.map((path) => basename(path, ".shield")));
  const present = await Promise.all(folders.map((folder) => filesIn(folder, "**/*.{js,ts,wasm,json}")));
  return [...new Set(present.flat())].filter(isOutside).filter((path) => {
    const name = OUTPUTS[target].name.exec(basename(path));
    const bytes = name && !spared.has(name[1] as string) && existingBytes(path);
    return bytes && OUTPUTS[target].isOurs(bytes, name);
  });
}
