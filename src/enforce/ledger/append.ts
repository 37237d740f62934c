import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import {
  CHAIN_START,
  type LedgerRecord,
  type Link,
  parseRecord,
  type RecordContent,
  sealRecord,
} from "../../../runtime/ledger/record.ts";
import { waitForLock } from "./lock.ts";

const MAX_RECORD_BYTES = 8 * 1024 * 1024;
const NEWLINE = 0x0a;

/** Resolves once the record is on the disk. `content` is given what an interrupted write left behind, if anything. */
export async function appendRecord(path: string, content: (tornTail?: string) => RecordContent): Promise<LedgerRecord> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const fd = openSync(path, "a+", 0o600);
  try {
    await waitForLock(fd);
    const file = fstatSync(fd);
    if (!file.isFile()) throw new Error("it is not a regular file");

    const tail = lineEndingAt(fd, file.size);
    const isTorn = tail.text !== "" && !parseRecord(tail.text);
    const end = isTorn ? tail.start : file.size;
    const line = sealRecord(content(isTorn ? tail.text : undefined), lastLink(fd, end));
    if (Buffer.byteLength(line) > MAX_RECORD_BYTES)
      throw new Error(`a record may hold ${MAX_RECORD_BYTES} bytes at most`);

    if (isTorn) ftruncateSync(fd, end);
    writeWhole(fd, end, `${end > tail.start ? "\n" : ""}${line}\n`);
    return JSON.parse(line);
  } finally {
    closeSync(fd);
  }
}

/** On a full disk, takes back the part that was written. */
function writeWhole(fd: number, end: number, text: string): void {
  try {
    writeFileSync(fd, text);
    fdatasyncSync(fd);
  } catch (error) {
    ftruncateSync(fd, end);
    throw error;
  }
}

/** Passes over lines that are not records: verifying reports them, and they must not stop later appends. */
function lastLink(fd: number, size: number): Link {
  for (let end = size; end > 0; ) {
    const line = lineEndingAt(fd, end);
    const record = line.text && parseRecord(line.text);
    if (record) return record;
    end = line.start - 1;
  }
  return CHAIN_START;
}

function lineEndingAt(fd: number, end: number): { start: number; text: string } {
  for (let length = 2048; length <= 2 * MAX_RECORD_BYTES; length *= 2) {
    const from = Math.max(0, end - length);
    const bytes = Buffer.alloc(end - from);
    readSync(fd, bytes, 0, bytes.length, from);
    const start = bytes.lastIndexOf(NEWLINE) + 1;
    if (start > 0 || from === 0) return { start: from + start, text: new TextDecoder().decode(bytes.subarray(start)) };
  }
  throw new Error("it has a line that is longer than any record");
}
