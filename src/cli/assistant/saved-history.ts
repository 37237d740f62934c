import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { maskSecrets } from "../../../runtime/ledger/mask/index.ts";
import { messageOf } from "../../system/errors.ts";
import { writePrivateFile } from "../../system/private-file.ts";
import { readText } from "../../system/read.ts";

export const HISTORY_SIZE = 1000;

/** The lines typed at the prompt, kept between sessions. Trouble with the file is told once, and stops nothing. */
export class SavedHistory {
  /** Oldest first. */
  readonly lines: string[] = [];
  readonly #path: string;
  #warn: ((message: string) => void) | undefined;

  constructor(path: string, warn: (message: string) => void) {
    this.#path = path;
    this.#warn = warn;
    this.#attempt(() => {
      const saved = existsSync(path) ? readText(path).split(/\r?\n/).filter(Boolean) : [];
      this.lines.push(...saved.slice(-HISTORY_SIZE));
      if (saved.length > 2 * HISTORY_SIZE) writePrivateFile(path, `${this.lines.join("\n")}\n`);
    });
  }

  /** A line that starts with a space or holds a credential is remembered only until the session ends. */
  add(line: string): void {
    if (!line.trim() || line === this.lines.at(-1)) return;
    this.lines.push(line);
    if (line.startsWith(" ") || maskSecrets(line) !== line) return;
    this.#attempt(() => {
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
      appendFileSync(this.#path, `${line}\n`, { mode: 0o600 });
    });
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#warn?.(`cannot use the history file: ${messageOf(error)}`);
      this.#warn = undefined;
    }
  }
}
