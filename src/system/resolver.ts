import { realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute, posix, resolve } from "node:path";
import type { Resolver, Source } from "../../compiler/check/index.ts";
import { readText } from "./read.ts";
import { SHIPPED } from "./shipped.ts";

/** True for a source that is part of the package, and so has no file to watch or to edit. */
export const isShipped = (path: string): boolean => path.startsWith("shieldlang/rulesets/");

const isRelative = (specifier: string): boolean => /^\.\.?[/\\]/.test(specifier);

/** Reads a file, naming it by its real absolute path so that it has one name; or a shipped one. */
export function readSource(path: string): Source {
  if (isShipped(path)) {
    const text = SHIPPED[path];
    if (text === undefined) throw new Error(`${path} is not one of the shipped files`);
    return { path, text };
  }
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

/** For a policy given as text, which has no folder and is not allowed to read files. */
export const shippedResolver: Resolver = {
  resolve(specifier, fromPath) {
    if (isShipped(specifier) || isShipped(fromPath)) return fileResolver.resolve(specifier, fromPath);
    throw new Error("compile() reads only shieldlang/rulesets/*; use load() for a policy that imports other files");
  },
};
