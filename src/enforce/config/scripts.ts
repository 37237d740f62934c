import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute, resolve } from "node:path";
import type { Settings } from "./file.ts";

const SCRIPT_NAME = /\.(?:[cm]?[jt]s|sh|bash|zsh|py|rb|pl|php|lua|ps1)$/;
const MODULE_NAME = /\.[cm]?[jt]s$/;
const INTERPRETER = /(?:^|\/)(?:(?:ba|da|z)?sh|node|python[\d.]*|ruby|perl|php)$/;
const SYSTEM_PROGRAM = /^\/(?:s?bin|usr|opt|nix|snap)\//;
const IMPORT = /\b(?:from|import|require)\s*\(?\s*["'`]([^"'`\n]+)["'`]/g;
const WORD_BREAK = /[\s"'`;&|<>(){}=]+/;
const MAX_SCANNED_BYTES = 1024 * 1024;

/** The code that settings would run: plugins, externs, hooks' scripts, and the files that those name in turn. */
export function scriptsOf(settings: Settings, folder: string): string[] {
  const found = new Set([...(settings.plugins ?? []), ...(settings.externs ? [settings.externs] : [])]);
  for (const { command } of settings.hooks?.pre_exec ?? []) {
    const [program = "", ...args] = command;
    const operand = args.find((word) => !word.startsWith("-")) ?? "";
    if (isAbsolute(program) && (program.startsWith(folder) || isOwnScript(program))) found.add(program);
    if (INTERPRETER.test(program) && fileAt(resolve(folder, operand))) found.add(resolve(folder, operand));
    for (const path of scriptsAmong([...args, ...command.join(" ").split(WORD_BREAK)], [folder])) found.add(path);
  }
  // A set's iterator also visits what is added on the way.
  for (const path of found) {
    if ((fileAt(path)?.size ?? Infinity) > MAX_SCANNED_BYTES) continue;
    const text = readFileSync(path, "utf8");
    const named = MODULE_NAME.test(path)
      ? importsOf(path, text)
      : scriptsAmong(text.split(WORD_BREAK).map(withoutFolderVariable), [dirname(path), folder]);
    for (const other of named) found.add(other);
  }
  return [...found];
}

/** As in `../tools/check`. An interpreter is left out: it is large, and an upgrade should not end the trust. */
const isOwnScript = (path: string): boolean =>
  !SYSTEM_PROGRAM.test(path) && (fileAt(path)?.size ?? Infinity) <= MAX_SCANNED_BYTES;

/** `$here/lib.sh` and `$(dirname "$0")/lib.sh` most likely name a neighbour. */
const withoutFolderVariable = (word: string): string => word.replace(/^(?:\$\w+)?\//, "");

/** Other files are taken to be data, such as a log that a hook writes to. The system's programs are left out. */
function scriptsAmong(words: readonly string[], folders: readonly string[]): string[] {
  return [...new Set(words)].flatMap((word) =>
    folders.flatMap((folder) => {
      const path = resolve(folder, word);
      const isRunnable = ((fileAt(path)?.mode ?? 0) & 0o111) !== 0 && path.startsWith(folder);
      return isRunnable || (SCRIPT_NAME.test(path) && fileAt(path)) ? [path] : [];
    }),
  );
}

function importsOf(path: string, text: string): string[] {
  const require = createRequire(path);
  return [...text.matchAll(IMPORT)].flatMap(([, specifier = ""]) => {
    const relative = resolve(dirname(path), specifier);
    if (specifier.startsWith(".") && fileAt(relative)) return [relative];
    try {
      return /^shieldlang(?:\/|$)/.test(specifier) ? [] : [require.resolve(specifier)].filter(isAbsolute);
    } catch {
      return [];
    }
  });
}

function fileAt(path: string): { readonly size: number; readonly mode: number } | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? stats : undefined;
  } catch {
    // Any word is tried as a path, and many are not even well formed.
    return undefined;
  }
}
