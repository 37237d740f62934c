import { CHAIN_START, isSealed, type LedgerRecord, type Link, mayBeTorn, parseRecord } from "./record.ts";

export interface LedgerLine {
  /** From 1. */
  readonly number: number;
  readonly text: string;
  /** False for a last line with no line break after it. */
  readonly terminated: boolean;
}

export interface ChainBreak {
  readonly kind: "edited" | "removed" | "reordered" | "inserted" | "cut";
  /** The `seq` of the first record that is not as it was written. */
  readonly record: number;
  readonly line: number;
  readonly message: string;
}

export interface ChainReport {
  readonly ok: boolean;
  /** How many records hold, counting from the first. */
  readonly records: number;
  /** The hash of the last of them. */
  readonly head: string;
  /** Lines where a write was interrupted. Such a write was never acknowledged, so it does not break the chain. */
  readonly torn: readonly number[];
  readonly problem?: ChainBreak;
}

/** Follows the chain to its first break. `knownHead`, the head of an earlier report, must still be in it. */
export async function verifyChain(lines: AsyncIterable<LedgerLine>, knownHead?: string): Promise<ChainReport> {
  let last: Link = CHAIN_START;
  let lastLine = 0;
  let problem: ChainBreak | undefined;
  let hasKnownHead = knownHead === undefined || knownHead === CHAIN_START.hash;
  const torn: number[] = [];

  for await (const line of lines) {
    const record = parseRecord(line.text);
    if (problem) {
      if (record?.prev_hash !== last.hash) continue;
      const message = `record ${record.seq} was reordered: it belongs on line ${problem.line}, and is on line ${line.number}`;
      problem = { ...problem, kind: "reordered", message };
      break;
    }
    if (!record && !line.terminated && mayBeTorn(line.text)) {
      torn.push(line.number);
      break;
    }
    problem = findBreak(line, record, last, lastLine);
    // A record that seems to be removed may yet turn up further on.
    if (problem?.kind === "removed") continue;
    if (problem || !record) break;
    if (record.torn_tail !== undefined) torn.push(line.number);
    hasKnownHead ||= record.hash === knownHead;
    last = record;
    lastLine = line.number;
  }

  if (!problem && !hasKnownHead) {
    const message = `no record has the hash ${knownHead}: the ledger was cut after record ${last.seq}, or rewritten`;
    problem = { kind: "cut", record: last.seq + 1, line: lastLine + 1, message };
  }
  return { ok: !problem, records: last.seq, head: last.hash, torn, ...(problem && { problem }) };
}

function findBreak(
  line: LedgerLine,
  record: LedgerRecord | undefined,
  last: Link,
  lastLine: number,
): ChainBreak | undefined {
  const expected = last.seq + 1;
  const broken = (kind: ChainBreak["kind"], seq: number, at: number, detail: string): ChainBreak => ({
    kind,
    record: seq,
    line: at,
    message: `record ${seq} was ${kind}: line ${at} ${detail}`,
  });
  if (!record) {
    const hint = line.text.includes("}\r{") ? ": its line ends were changed to CR alone" : "";
    return broken("edited", expected, line.number, `is not a record${hint}`);
  }
  if (!isSealed(line.text, record)) return broken("edited", expected, line.number, "does not match its hash");
  if (record.seq > expected) return broken("removed", expected, line.number, `holds record ${record.seq} instead`);
  if (record.seq < expected) return broken("inserted", record.seq, line.number, "holds it a second time");
  if (record.prev_hash === last.hash) return undefined;
  if (last.seq === 0) return broken("edited", expected, line.number, "does not start a chain");
  return broken(
    "edited",
    last.seq,
    lastLine,
    `has another hash than record ${expected} names, so one of them was rewritten`,
  );
}
