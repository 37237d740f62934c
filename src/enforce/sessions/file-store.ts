import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  type Stats,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { sha256 } from "#sha256";
import type { SessionEvent } from "../../../runtime/agent/types.ts";
import { parseOr } from "../../../runtime/json.ts";
import { decodeText, fileError } from "../../system/read.ts";
import { waitForLock } from "../ledger/lock.ts";
import { Expiry, type News, type SessionLog, type Store, type StoreOptions } from "./store.ts";

const FORMAT = "shieldlang-session";
const VERSION = 1;
const HEADER_START = `{"format":"${FORMAT}",`;
const LOG_NAME = /^[\da-f]{64}\.ndjson$/;
const NEWLINE = 0x0a;

/** Shares sessions between the processes of one machine, and keeps them over a restart: one file for each. */
export function fileStore(folder: string, options: StoreOptions = {}): Store {
  if (typeof folder !== "string" || folder === "") throw new TypeError("fileStore needs the path of a folder");
  const root = resolve(folder);
  const expiry = new Expiry(options);
  // As JSON, ids that are not valid Unicode stay distinct.
  return { open: (session) => new FileLog(join(root, `${sha256(JSON.stringify(session))}.ndjson`), expiry) };
}

/** A header that no other log has, then an event on each line. Every use of the file is under its lock. */
class FileLog implements SessionLog {
  readonly #path: string;
  readonly #expiry: Expiry;
  #header: Buffer = Buffer.alloc(0);
  #offset = 0;
  #lastEventAt = 0;

  constructor(path: string, expiry: Expiry) {
    this.#path = path;
    this.#expiry = expiry;
  }

  async read(): Promise<News> {
    try {
      if (this.#offset === 0 && !statSync(this.#path, { throwIfNoEntry: false }))
        return { events: [], restarted: false };
      return await withLog(this.#path, this.#expiry, (fd, file) => this.#readOn(fd, file));
    } catch (error) {
      throw fileError("read the session in", this.#path, error);
    }
  }

  async append(events: readonly SessionEvent[]): Promise<boolean> {
    try {
      if (this.#offset === 0) mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
      if (this.#offset === 0 && this.#expiry.isTimeToSweep()) await sweep(dirname(this.#path), this.#expiry);
      return await withLog(this.#path, this.#expiry, (fd, file) => this.#appendTo(fd, file, events));
    } catch (error) {
      throw fileError("write to the session in", this.#path, error);
    }
  }

  #isSameLog(fd: number, { size }: Stats): boolean {
    return size >= this.#offset && bytesAt(fd, 0, this.#header.length).equals(this.#header);
  }

  #readOn(fd: number, file: Stats): News {
    const restarted = !this.#isSameLog(fd, file);
    if (restarted && !this.#expiry.isOver(this.#lastEventAt)) throw new Error("it was removed or changed while in use");
    const start = restarted ? 0 : this.#offset;
    const bytes = mendTail(fd, start, bytesAt(fd, start, file.size));
    const lines = parseLines(bytes);
    if (start === 0) {
      if (bytes.length > 0) checkHeader(lines.shift());
      this.#header = Buffer.from(bytes.subarray(0, bytes.indexOf("}") + 1));
    }
    this.#offset = start + bytes.length;
    this.#lastEventAt = file.mtimeMs;
    return { events: lines as SessionEvent[], restarted };
  }

  #appendTo(fd: number, file: Stats, events: readonly SessionEvent[]): boolean {
    if (file.size !== this.#offset || !this.#isSameLog(fd, file)) return false;
    const header = file.size === 0 ? [{ format: FORMAT, v: VERSION, log: `${Date.now()}-${Math.random()}` }] : [];
    const bytes = Buffer.from([...header, ...events].map((line) => `${JSON.stringify(line)}\n`).join(""));
    writeFileSync(fd, bytes);
    fdatasyncSync(fd);
    if (file.size === 0) {
      flushFolder(dirname(this.#path));
      this.#header = Buffer.from(JSON.stringify(header[0]));
    }
    this.#offset += bytes.length;
    this.#lastEventAt = Date.now();
    return true;
  }
}

/** Does `work` on the locked file, which is new and empty if the last one has expired. */
async function withLog<Result>(path: string, expiry: Expiry, work: (fd: number, file: Stats) => Result) {
  for (;;) {
    const locked = await lock(path, "a+", expiry);
    if (!locked) continue;
    try {
      return work(locked.fd, locked.file);
    } finally {
      closeSync(locked.fd);
    }
  }
}

/** Undefined if the file has expired, and so has been removed, here or by the one that held the lock before. */
async function lock(path: string, flags: string, expiry: Expiry): Promise<{ fd: number; file: Stats } | undefined> {
  const fd = openSync(path, flags, 0o600);
  try {
    await waitForLock(fd);
    const file = fstatSync(fd);
    if (!file.isFile()) throw new Error("it is not a regular file");
    const isOver = expiry.isOver(file.mtimeMs) && (file.size > 0 || flags !== "a+");
    if (file.nlink > 0 && !isOver) return { fd, file };
    if (file.nlink > 0) unlinkSync(path);
  } catch (error) {
    closeSync(fd);
    throw error;
  }
  closeSync(fd);
  return undefined;
}

/** Removes the logs that have expired. One that cannot be removed is no reason to refuse another session's call. */
async function sweep(folder: string, expiry: Expiry): Promise<void> {
  for (const name of readdirSync(folder).filter((file) => LOG_NAME.test(file))) {
    const path = join(folder, name);
    try {
      const stillUsed = expiry.isOver(statSync(path).mtimeMs) && (await lock(path, "r+", expiry));
      if (stillUsed) closeSync(stillUsed.fd);
    } catch {}
  }
}

function bytesAt(fd: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  if (end > start && readSync(fd, bytes, 0, bytes.length, start) < bytes.length) throw new Error("it was cut short");
  return bytes;
}

/** A writer that was killed leaves part of a line, for a call that never started. A whole event is kept. */
function mendTail(fd: number, start: number, bytes: Buffer): Buffer {
  const end = bytes.lastIndexOf(NEWLINE) + 1;
  if (end === bytes.length) return bytes;
  const tail = bytes.subarray(end).toString();
  if (start + end === 0 && !HEADER_START.startsWith(tail.slice(0, HEADER_START.length))) checkHeader(undefined);
  if (parseOr(tail) === undefined) {
    // Events are written without carriage returns, so this is several lines and not part of one.
    if (tail.includes("\r")) throw new Error("one of its lines is damaged");
    ftruncateSync(fd, start + end);
    return bytes.subarray(0, end);
  }
  writeFileSync(fd, "\n");
  return Buffer.concat([bytes, Buffer.of(NEWLINE)]);
}

/** Line by line, since a log may be longer than a string can be. */
function parseLines(bytes: Buffer): unknown[] {
  const values: unknown[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = bytes.indexOf(NEWLINE, start) + 1;
    try {
      const line = decodeText(bytes.subarray(start, end), "the line");
      if (line.trim()) values.push(JSON.parse(line));
    } catch {
      // Going on without it could lose a mark. JSON's own message would quote the line.
      throw new Error("one of its lines is damaged");
    }
  }
  return values;
}

function checkHeader(header: unknown): void {
  const { format, v } = Object(header);
  if (format !== FORMAT) throw new Error("it is not a session's log");
  if (v !== VERSION) throw new Error(`it is of version ${v}, and this shieldlang knows ${VERSION}: upgrade it`);
}

/** A new file outlasts a power cut only once its name is on the disk too. */
function flushFolder(folder: string): void {
  if (process.platform === "win32") return;
  const fd = openSync(folder, "r");
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}
