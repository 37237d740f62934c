/** Choices that are the same in every run, so that a report is too. */
export class Random {
  #state = 1;

  /** A whole number from 0 up to the count. */
  below(count: number): number {
    // The "minimal standard" generator of Park and Miller.
    this.#state = (this.#state * 48_271) % 0x7fff_ffff;
    return Math.floor((this.#state / 0x7fff_ffff) * count);
  }

  chance(probability: number): boolean {
    return this.below(1e6) < probability * 1e6;
  }

  pick<const Items extends readonly unknown[]>(
    items: Items,
  ): Items extends readonly [unknown, ...unknown[]] ? Items[number] : Items[number] | undefined {
    return items[this.below(items.length)] as never;
  }
}
