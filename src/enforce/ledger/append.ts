import {
  closeSync,
  constants,
  copyFileSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  linkSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import {
  CHAIN_START,
  type LedgerRecord,
  type Link,
  mayBeTorn,
  parseRecord,
  type RecordContent,
  sealRecord,
} from "../../../runtime/ledger/record.ts";
import { writePrivateFile } from "../../system/private-file.ts";
import { waitForLock } from "./lock.ts";

const MAX_RECORD_BYTES = 8 * 1024 * 1024;
/** Enough of a torn line to see what was being written. */
const TORN_TAIL_BYTES = 65_536;
const NEWLINE = 0x0a;

interface Line {
  readonly start: number;
  readonly bytes: Buffer;
}

/** Resolves once the record is on the disk. `content` is given what an interrupted write left behind, if anything. */
export async function appendRecord(path: string, content: (tornTail?: string) => RecordContent): Promise<LedgerRecord> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return whileLocked(path, "a+", (fd, size) => {
    const tail = linesBefore(fd, size).next().value as Line;
    const isTorn = tail.bytes.length > 0 && !recordIn(tail.bytes) && mayBeTorn(tail.bytes.toString("latin1"));
    const end = isTorn ? tail.start : size;
    // After a power cut, a file may end in blocks that were never written.
    const torn = isTorn ? tail.bytes.toString("utf8", 0, TORN_TAIL_BYTES).replace(/\0+/g, "\0") : undefined;
    const line = sealRecord(content(torn), lastLink(fd, end));
    if (Buffer.byteLength(line) > MAX_RECORD_BYTES)
      throw new Error(`a record may hold ${MAX_RECORD_BYTES} bytes at most`);

    if (isTorn) ftruncateSync(fd, end);
    writeWhole(fd, end, `${end > tail.start ? "\n" : ""}${line}\n`);
    return JSON.parse(line);
  });
}

/** Moves the records to a file of their own, and starts the ledger again with one that names their head. */
export function rotateRecords(
  path: string,
  archive: string,
  first: (last: Link) => RecordContent,
): Promise<LedgerRecord> {
  return whileLocked(path, "r+", (fd, size) => {
    const line = `${sealRecord(first(lastLink(fd, size)), CHAIN_START)}\n`;
    if (statSync(dirname(archive)).dev === fstatSync(fd).dev) moveAside(realpathSync(path), archive, line);
    else {
      // This disk may be full, so the room that the records took is used again.
      copyDurably(path, archive);
      ftruncateSync(fd, 0);
      writeWhole(fd, 0, line);
    }
    return JSON.parse(line);
  });
}

/** At no moment is the ledger missing, so no other process starts a chain of its own. */
function moveAside(path: string, archive: string, replacement: string): void {
  linkSync(path, archive);
  try {
    writePrivateFile(path, replacement);
  } catch (error) {
    rmSync(archive);
    throw error;
  }
}

function copyDurably(from: string, to: string): void {
  copyFileSync(from, to, constants.COPYFILE_EXCL);
  const fd = openSync(to, "r+");
  try {
    fdatasyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

async function whileLocked<Result>(path: string, flags: string, work: (fd: number, size: number) => Result) {
  for (;;) {
    const fd = openSync(path, flags, 0o600);
    try {
      await waitForLock(fd);
      const file = fstatSync(fd);
      if (!file.isFile()) throw new Error("it is not a regular file");
      // The one that held the lock before may have rotated the ledger.
      if (file.ino === statSync(path, { throwIfNoEntry: false })?.ino) return work(fd, file.size);
    } finally {
      closeSync(fd);
    }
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
  for (const { bytes } of linesBefore(fd, size)) {
    const record = recordIn(bytes);
    if (record) return record;
  }
  return CHAIN_START;
}

const utf8 = new TextDecoder();

/** Most damage is told from a record without parsing it, which matters when there are millions of lines of it. */
const recordIn = (line: Buffer): LedgerRecord | undefined =>
  line.includes('"hash"') ? parseRecord(utf8.decode(line)) : undefined;

/** The lines up to `end`, the last one first. Of one that is longer than any record, only the start is given. */
function* linesBefore(fd: number, end: number): Generator<Line> {
  let rest = Buffer.alloc(0);
  for (let from = end, length = 2048; from > 0; length = Math.min(2 * length, MAX_RECORD_BYTES)) {
    const chunk = Buffer.alloc(Math.min(length, from));
    from -= chunk.length;
    readSync(fd, chunk, 0, chunk.length, from);
    rest = Buffer.concat([chunk, rest.subarray(0, MAX_RECORD_BYTES)]);
    for (let at = rest.lastIndexOf(NEWLINE); at >= 0; at = rest.lastIndexOf(NEWLINE)) {
      yield { start: from + at + 1, bytes: rest.subarray(at + 1) };
      rest = rest.subarray(0, at);
    }
  }
  yield { start: 0, bytes: rest };
}
