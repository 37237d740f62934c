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

/** What `writeCache` wrote for this user, if nothing has changed or damaged it since. */
export function readCache(path: string): Buffer | undefined {
  try {
    const { mtimeMs, uid } = statSync(path);
    if (mtimeMs !== SEALED_AT.getTime() || uid !== (process.getuid?.() ?? uid)) return undefined;
    const both = readFileSync(path);
    const content = both.subarray(0, both.length / 2);
    return content.equals(both.subarray(content.length)) ? content : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Without a cache the answers are the same, only slower, so failing to write one is no error. V8 crashes on damaged
 * bytecode, so the file holds the content twice: comparing the halves takes less time than loading any checksum.
 */
export function writeCache(path: string, content: Uint8Array): void {
  try {
    const isNewBuild = !existsSync(dirname(path));
    writePrivateFile(path, Buffer.concat([content, content]));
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

interface Compiled {
  readonly version: string;
  readonly script: Script;
  /** The kinds of work whose functions the saved bytecode holds. Undefined if there is none. */
  readonly saved: readonly string[] | undefined;
}

const compiled = new Map<string, Compiled>();

/** The command and the bundle that it starts each have a copy of this module. */
const WORK = Symbol.for("shieldlang.kindsOfWork");
const kindsOfWork = (): string[] => Reflect.get(globalThis, WORK) ?? [];

/** Bytecode holds only the functions that have run, so it is saved again after each kind of work that is new to it. */
export function noteWork(kind: string): void {
  Reflect.set(globalThis, WORK, [...kindsOfWork(), kind]);
}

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
  const file = readCache(path) ?? Buffer.alloc(0);
  const start = file.indexOf("\n") + 1;
  const [savedVersion, ...kinds] = file.toString("latin1", 0, start - 1).split(" ");
  const cachedData = start > 0 && savedVersion === version ? file.subarray(start) : undefined;
  const script = new Script(`(function (${parameters.join(", ")}) {${body}\n})`, { filename: name, cachedData });
  // By the end of the process, the functions that it needed have been compiled too.
  if (compiled.size === 0) process.once("exit", save);
  compiled.set(path, { version, script, saved: cachedData && !script.cachedDataRejected ? kinds : undefined });
  return script.runInThisContext();
}

function save(): void {
  for (const [path, { version, script, saved }] of compiled) {
    const kinds = new Set([...(saved ?? []), ...kindsOfWork()]);
    if (saved?.length === kinds.size) continue;
    writeCache(path, Buffer.concat([Buffer.from(`${[version, ...kinds].join(" ")}\n`), script.createCachedData()]));
  }
}
