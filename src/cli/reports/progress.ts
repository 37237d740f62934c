const CLEAR_LINE = "\r\u001b[K";

/** Says on standard error how far a long run is: in place on a terminal, and now and then in a log. */
export class Progress {
  #due = performance.now() + (process.stderr.isTTY ? 1_000 : 3_000);
  #isShown = false;

  update(describe: () => string): void {
    if (performance.now() < this.#due) return;
    const { isTTY } = process.stderr;
    // The cursor goes back, so that other output writes over the line.
    process.stderr.write(isTTY ? `${CLEAR_LINE}${describe()}…\r` : `${describe()}…\n`);
    this.#due = performance.now() + (isTTY ? 100 : 10_000);
    this.#isShown = isTTY;
  }

  clear(): void {
    if (this.#isShown) process.stderr.write(CLEAR_LINE);
  }
}
