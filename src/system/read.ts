import { readFileSync, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { hasTooManyParts, type Json, TOO_MANY_PARTS } from "../../runtime/json.ts";
import { escapeControls } from "../../runtime/values/show.ts";
import { messageOf } from "./errors.ts";

/** The most that is read from one file, from standard input or from one line of a stream. */
export const MAX_INPUT_BYTES = 64 * 2 ** 20;

/** The path that stands for standard input on the command line. */
export const STDIN = "-";

export const inputName = (path: string): string => (path === STDIN ? "standard input" : path);

export const tooLarge = (name: string): Error =>
  new Error(`${name} is larger than the limit of ${MAX_INPUT_BYTES / 2 ** 20} MB`);

/** Words a failed system call as `cannot read x: no such file or directory`. The original is its `cause`. */
export function fileError(action: string, path: string, cause: unknown): Error {
  const { errno = 0, message } = cause as NodeJS.ErrnoException;
  return new Error(`cannot ${action} ${path}: ${getSystemErrorMap().get(errno)?.[1] ?? message}`, { cause });
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Drops a byte order mark, and refuses bytes that would otherwise turn into other characters. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new Error(`${name} is not UTF-8 text; save it as UTF-8`);
  }
}

export function readText(path: string): string {
  let bytes: Buffer | undefined;
  try {
    if (statSync(path).size <= MAX_INPUT_BYTES) bytes = readFileSync(path);
  } catch (error) {
    throw fileError("read", path, error);
  }
  if (!bytes) throw tooLarge(path);
  return decodeText(bytes, path);
}

export function parseJson(text: string, name: string): Json {
  if (hasTooManyParts(text)) throw new Error(`${name} is too large: ${TOO_MANY_PARTS}`);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${name} is not valid JSON: ${escapeControls(messageOf(error))}`);
  }
}

export const readJson = (path: string): Json => parseJson(readText(path), path);
