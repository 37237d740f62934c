import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { buildId } from "./build-id.ts";
import { cacheFolder } from "./folders.ts";
import { writePrivateFile } from "./private-file.ts";

/** Each file is given this time of modification. An edit then shows without hashing, for which a hook has no time. */
const SEALED_AT = new Date(946_684_800_000);
/** Projects may use different versions side by side. */
const BUILDS_KEPT = 4;

/** A file in this build's part of the user's cache. */
export const cachePath = (name: string): string => join(cacheFolder(), buildId.slice(0, 16), name);

/** What `writeCache` wrote for this user, if nothing has changed it since. */
export function readCache(path: string): Buffer | undefined {
  try {
    const { mtimeMs, uid } = statSync(path);
    return mtimeMs === SEALED_AT.getTime() && uid === (process.getuid?.() ?? uid) ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Without a cache the answers are the same, only slower, so failing to write one is no error. */
export function writeCache(path: string, content: string | Uint8Array): void {
  try {
    const isNewBuild = !existsSync(dirname(path));
    writePrivateFile(path, content);
    utimesSync(path, SEALED_AT, SEALED_AT);
    if (isNewBuild) removeOldBuilds();
  } catch {}
}

function removeOldBuilds(): void {
  const builds = readdirSync(cacheFolder())
    .filter((name) => /^[0-9a-f]{16}$/.test(name))
    .map((name) => join(cacheFolder(), name))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const folder of builds.slice(BUILDS_KEPT)) rmSync(folder, { recursive: true, force: true });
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
  const saved = readCache(path);
  const cachedData = saved?.subarray(0, stamp.length).equals(stamp) ? saved.subarray(stamp.length) : undefined;
  const script = new Script(`(function (${parameters.join(", ")}) {${body}\n})`, { filename: name, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    // By the end of the process, the functions that it needed have been compiled too.
    if (unsaved.size === 0) process.once("exit", save);
    unsaved.set(path, () => Buffer.concat([stamp, script.createCachedData()]));
  }
  return script.runInThisContext();
}

function save(): void {
  for (const [path, bytecode] of unsaved) writeCache(path, bytecode());
}
