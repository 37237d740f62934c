import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { buildId } from "../build-id.ts";
import { cacheFolder } from "../folders.ts";
import { writePrivateFile } from "./private-file.ts";

/** A file in this build's part of the user's cache. */
export const cachePath = (name: string): string => join(cacheFolder(), buildId.slice(0, 16), name);

/** Without a cache the answers are the same, only slower, so failing to write one is no error. */
export function writeCache(path: string, content: string | Uint8Array): void {
  try {
    writePrivateFile(path, content);
  } catch {}
}

/** Escapes the rest of Unicode in JSON or JavaScript. It can then be read as Latin-1, which needs no decoding. */
export const toAscii = (text: string): string =>
  text.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

const unsaved = new Map<string, () => Uint8Array>();

/**
 * Like `new Function`, but with V8's bytecode from an earlier process, which saves parsing and compiling.
 * V8 tells two sources apart only by their length, so `version` must change whenever the body does.
 */
export function cachedFunction(
  name: string,
  version: string,
  parameters: readonly string[],
  body: string,
): (...args: unknown[]) => unknown {
  const path = cachePath(`${name}.${process.versions.node}-${process.arch}.v8`);
  const stamp = Buffer.from(`${version}\n`);
  const cachedData = readAfter(stamp, path);
  const script = new Script(`(function (${parameters.join(", ")}) {${body}\n})`, { filename: name, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    // By the end of the process, the functions that it needed have been compiled too.
    if (unsaved.size === 0) process.once("exit", save);
    unsaved.set(path, () => Buffer.concat([stamp, script.createCachedData()]));
  }
  return script.runInThisContext();
}

function readAfter(stamp: Buffer, path: string): Buffer | undefined {
  try {
    const bytes = readFileSync(path);
    return stamp.equals(bytes.subarray(0, stamp.length)) ? bytes.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

function save(): void {
  for (const [path, bytecode] of unsaved) writeCache(path, bytecode());
}
