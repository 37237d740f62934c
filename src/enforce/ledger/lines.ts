import { createReadStream } from "node:fs";
import type { LedgerLine } from "../../../runtime/ledger/chain.ts";
import { lineBatches } from "../../system/lines.ts";

/** Streams the lines that are not blank. One that cannot be decoded is given as a text that is no record. */
export async function* readLines(path: string): AsyncGenerator<LedgerLine> {
  let terminated = true;
  async function* chunks(): AsyncGenerator<Buffer> {
    yield* createReadStream(path, { highWaterMark: 256 * 1024 });
    terminated = false;
  }

  let number = 0;
  for await (const batch of lineBatches(chunks())) {
    for (const line of batch) {
      number++;
      const text = typeof line === "string" ? line.trim() : line.message;
      if (text) yield { number, text, terminated };
    }
  }
}
