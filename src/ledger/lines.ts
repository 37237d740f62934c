import { createReadStream } from "node:fs";
import type { LedgerLine } from "../../runtime/ledger/chain.ts";
import { MAX_RECORD_BYTES } from "./append.ts";

/** Streams the lines that are not blank. Unlike `readline`, it tells whether the last one was finished. */
export async function* readLines(path: string): AsyncGenerator<LedgerLine> {
  const decoder = new TextDecoder();
  let number = 0;
  let rest = "";
  for await (const chunk of createReadStream(path, { highWaterMark: 256 * 1024 })) {
    const lines = (rest + decoder.decode(chunk, { stream: true })).split("\n");
    rest = lines.pop() as string;
    for (const line of lines) {
      number++;
      const text = line.trim();
      if (text) yield { number, text, terminated: true };
    }
    if (rest.length > MAX_RECORD_BYTES) throw new Error(`line ${number + 1} is longer than any record`);
  }
  if (rest.trim()) yield { number: number + 1, text: rest.trim(), terminated: false };
}
