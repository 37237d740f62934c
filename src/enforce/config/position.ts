import { parse } from "smol-toml";
import { escapeControls } from "../../../runtime/values/index.ts";

/** Keys and list indexes, from the top of a file. */
export type KeyPath = readonly (string | number)[];

export interface TomlFile {
  readonly path: string;
  readonly text: string;
}

export class ConfigError extends Error {
  override readonly name = "ConfigError";
  readonly file: string;
  readonly line: number;

  constructor(file: string, line: number, message: string) {
    super(escapeControls(`${file}:${line}: ${message}`));
    this.file = file;
    this.line = line;
  }
}

export function errorAt(file: TomlFile, key: KeyPath, message: string): ConfigError {
  return new ConfigError(file.path, lineOf(file.text, key), message);
}

export const keyName = (key: KeyPath): string => key.filter((part) => typeof part === "string").join(".");

/** The parser keeps no positions, so this bisects for the fewest leading lines that define the key. */
function lineOf(text: string, key: KeyPath): number {
  const lines = text.split(/\r?\n/);
  let low = 1;
  let high = lines.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    const value = key.reduce<unknown>((parent, part) => Object(parent)[part], parseLeading(lines, middle));
    if (value === undefined) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Closes a list that the cut leaves open; from inside anything else, steps back. */
function parseLeading(lines: readonly string[], count: number): unknown {
  for (let end = count; end > Math.max(0, count - 20); end--) {
    for (const closer of ["", "\n]"]) {
      try {
        return parse(lines.slice(0, end).join("\n") + closer);
      } catch {}
    }
  }
  return undefined;
}
