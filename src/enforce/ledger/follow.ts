import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { type LedgerRecord, parseRecord } from "../../../runtime/ledger/record.ts";
import { fileError } from "../../system/read.ts";

/** How far back it starts, and how far behind it may fall. The second is more than any record holds. */
const FIRST_BYTES = 2 ** 20;
const BACKLOG_BYTES = 16 * 2 ** 20;

/** Reads a ledger as it grows, as `tail -F` would: the file may not exist yet, and may be rotated. */
export class LedgerFollower {
  readonly path: string;
  #fd: number | undefined;
  #position = 0;

  constructor(path: string) {
    this.path = path;
  }

  /** The records that are new since the last call, oldest first. */
  read(): LedgerRecord[] {
    try {
      const named = statSync(this.path, { throwIfNoEntry: false });
      const rest = this.#fd === undefined ? [] : this.#drain(this.#fd, BACKLOG_BYTES);
      if (!named || (this.#fd !== undefined && fstatSync(this.#fd).ino === named.ino)) return rest;
      if (this.#fd !== undefined) closeSync(this.#fd);
      this.#fd = openSync(this.path, "r");
      this.#position = 0;
      return [...rest, ...this.#drain(this.#fd, FIRST_BYTES)];
    } catch (error) {
      throw fileError("read the ledger", this.path, error);
    }
  }

  #drain(fd: number, most: number): LedgerRecord[] {
    const { size } = fstatSync(fd);
    const start = Math.max(size < this.#position ? 0 : this.#position, size - most);
    const buffer = Buffer.allocUnsafe(size - start);
    const bytes = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, start));
    // A line that is still being written is read next time.
    const lines = bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
    this.#position = start + lines.length;
    return lines
      .toString()
      .split("\n")
      .flatMap((line) => parseRecord(line.trim()) ?? []);
  }
}
