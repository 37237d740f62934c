export const MASK = "***";

/** Stands for `$name` or `$(…)` in a shell word's value. It is never hidden, so no mask can hide what runs. */
export const EXPANSION = "\ufffc";

/** A string, or what a part of one means once its quotes are read. To hide some of it hides where that was written. */
export interface Text {
  readonly value: string;
  hide(start: number, end: number): void;
}

export const hideFrom = (text: Text, start = 0): void => text.hide(start, text.value.length);

/** The string that is to be masked. */
export class Sheet implements Text {
  readonly value: string;
  readonly #hidden: [start: number, end: number][] = [];

  constructor(value: string) {
    this.value = value;
  }

  hide(start: number, end: number): void {
    if (start < end) this.#hidden.push([start, end]);
  }

  /** The stretches to hide, in order, with those that touch made one. */
  #stretches(): [start: number, end: number][] {
    const stretches: [number, number][] = [];
    for (const [start, end] of this.#hidden.sort(([a], [b]) => a - b)) {
      const last = stretches.at(-1);
      if (last && start <= last[1]) last[1] = Math.max(last[1], end);
      else stretches.push([start, end]);
    }
    return stretches;
  }

  secrets(): string[] {
    return this.#stretches().map(([start, end]) => this.value.slice(start, end));
  }

  /** With `opening`, only so much of each stretch is hidden as that matches. */
  masked(opening?: RegExp): string {
    let masked = "";
    let shownFrom = 0;
    for (const [start, end] of this.#stretches()) {
      const length = opening ? opening.exec(this.value.slice(start, end))?.[0].length : end - start;
      if (!length) continue;
      masked += this.value.slice(shownFrom, start) + MASK;
      shownFrom = start + length;
    }
    return masked + this.value.slice(shownFrom);
  }
}
