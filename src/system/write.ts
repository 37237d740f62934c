import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileError } from "./read.ts";

export interface OutputFile {
  readonly path: string;
  readonly contents: string | Uint8Array;
}

/** What is at `path` now, if anything. */
export function existingBytes(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw fileError("read", path, error);
  }
}

/** Git may have given a text file other line ends, which is no change. */
export function isStale({ path, contents }: OutputFile): boolean {
  const existing = existingBytes(path);
  return typeof contents === "string"
    ? existing?.toString().replaceAll("\r\n", "\n") !== contents
    : !existing?.equals(contents);
}

const draftOf = (path: string): string => `${path}.${process.pid}.tmp`;

/**
 * Writes every file beside its place before moving any in, so a full disk replaces nothing and a reader never sees
 * half a file. Unchanged files are left alone, which keeps watchers quiet.
 */
export function writeFiles(files: readonly OutputFile[]): void {
  const drafted: string[] = [];
  let current = "";
  const stale = files.filter(isStale);
  try {
    for (const { path, contents } of stale) {
      current = path;
      mkdirSync(dirname(path), { recursive: true });
      drafted.push(path);
      writeFileSync(draftOf(path), contents);
    }
    for (current of drafted) renameSync(draftOf(current), current);
  } catch (error) {
    for (const draft of drafted.map(draftOf).filter(existsSync)) rmSync(draft);
    throw fileError("write", current, error);
  }
}
