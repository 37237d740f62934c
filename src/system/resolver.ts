import { realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute, posix, resolve } from "node:path";
import type { Resolver, Source } from "../../compiler/check/index.ts";
import { isRelative, isShipped, memoryResolver } from "./memory-resolver.ts";
import { readText } from "./read.ts";

export { isShipped };

export const shippedResolver = memoryResolver();

/** Reads a file, naming it by its real absolute path so that it has one name; or a shipped one. */
export function readSource(path: string): Source {
  if (isShipped(path)) return shippedResolver.resolve(path, path);
  // A pipe or a device could block for ever, and a hook that hangs stops nothing.
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error(`${path} is not a regular file`);
  return { text: readText(path), path: realpathSync(path) };
}

export function locate(specifier: string, fromPath: string): string {
  if (isShipped(specifier)) return posix.normalize(specifier);
  if (isAbsolute(specifier)) return specifier;
  if (isRelative(specifier)) {
    return isShipped(fromPath) ? posix.join(posix.dirname(fromPath), specifier) : resolve(dirname(fromPath), specifier);
  }
  try {
    return createRequire(resolve(fromPath)).resolve(specifier);
  } catch {
    throw new Error(`no installed package exports ${specifier}; a file beside this one is written "./${specifier}"`);
  }
}

/** Follows relative paths, npm package paths and `shieldlang/rulesets/*`. */
export const fileResolver: Resolver = {
  resolve: (specifier, fromPath) => readSource(locate(specifier, fromPath)),
};

/** As `fileResolver`, and adds to `files` each one that is asked for, even if it does not exist yet. */
export const recordingResolver = (files: Set<string>): Resolver => ({
  resolve(specifier, fromPath) {
    const path = locate(specifier, fromPath);
    if (!isShipped(path)) files.add(path);
    return readSource(path);
  },
});
