import { Names } from "./glob.ts";

/** Finds the entries for a program without looking at those for other programs. */
export class ByProgram<Entry> {
  readonly #exact = new Map<string, [order: number, entry: Entry][]>();
  readonly #wild: [names: Names, order: number, entry: Entry][] = [];
  #count = 0;

  /** `programs` is a choice such as `mkfs*|mke2fs`. */
  add(programs: string, entry: Entry): void {
    const order = this.#count++;
    for (const name of programs.split("|")) {
      if (/[*?]/.test(name)) this.#wild.push([Names.parse(name), order, entry]);
      else if (!this.#exact.get(name)?.push([order, entry])) this.#exact.set(name, [[order, entry]]);
    }
  }

  /** In the order in which they were added. */
  find(program: string): Entry[] {
    const found = new Map(this.#exact.get(program));
    for (const [names, order, entry] of this.#wild) if (names.has(program)) found.set(order, entry);
    return [...found].sort(([a], [b]) => a - b).map(([, entry]) => entry);
  }
}
