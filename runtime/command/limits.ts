/** Characters in a line: as many as Linux passes to `bash -c`. */
export const MAX_LINE = 131_072;
/** Words in one command. */
export const MAX_WORDS = 10_000;
/** Wrappers, substitutions and function calls inside one another. */
export const MAX_NESTING = 100;
/** Script files and tasks inside one another. */
export const MAX_SCRIPT_DEPTH = 4;
/** Commands looked at, counting each pass through a loop. */
const MAX_COMMANDS = 10_000;
/** Characters looked at, once variables and braces are expanded. */
const MAX_EXPANDED = 2_097_152;

export class LimitError extends Error {}

/** Bounds the work on one line, by size and never by time. */
export class Budget {
  #commands = 0;
  #characters = 0;

  spendCommand(): void {
    if (++this.#commands > MAX_COMMANDS) throw new LimitError(`runs more than ${MAX_COMMANDS} commands`);
  }

  spend(characters: number): void {
    this.#characters += characters;
    if (this.#characters > MAX_EXPANDED) throw new LimitError(`expands to more than ${MAX_EXPANDED} characters`);
  }

  /** The commands that were found within the limits are all judged, even if a limit was then reached. */
  lift(): void {
    this.#characters = -Infinity;
  }
}
