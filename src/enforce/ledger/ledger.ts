import { createReadStream, existsSync } from "node:fs";
import { basename, dirname, format, join, parse, resolve } from "node:path";
import type { Decision } from "../../../runtime/command/types.ts";
import { type ChainReport, type LedgerLine, verifyChain } from "../../../runtime/ledger/chain.ts";
import { maskRecord } from "../../../runtime/ledger/mask/index.ts";
import { type LedgerEntry, type LedgerRecord, parseRecord } from "../../../runtime/ledger/record.ts";
import type { Verdict } from "../../../runtime/types.ts";
import { snapshot } from "../../../runtime/values/snapshot.ts";
import { stateFolder } from "../../system/folders.ts";
import { lineBatches } from "../../system/lines.ts";
import { fileError } from "../../system/read.ts";
import type { Config } from "../config/schema.ts";
import { appendRecord, rotateRecords } from "./append.ts";

export interface LedgerOptions {
  /** `ledger.ndjson` in the user's state folder by default. */
  readonly path?: string | undefined;
  /** Whether credentials are replaced with `***`. They are by default. */
  readonly mask?: boolean | undefined;
}

/** What a host may add to the record of a verdict or a decision. */
type Details = Pick<LedgerEntry, "argv" | "cwd" | "note" | "data">;

const ROTATION = "rotation";

/** Where a ledger's earlier records went. */
export type Rotation = { readonly file: string; readonly records: number; readonly head: string };

/** A record could not be written. Since that stops commands, the message names the way out. */
function writeError(path: string, cause: unknown): Error {
  const remedy = isOutOfRoom(cause)
    ? "Free some space, or move its records to another disk with `shield audit rotate --to FILE`"
    : "Mend that, or name another file as `audit.path` in the configuration";
  return new Error(`${fileError("write to the ledger", path, cause).message}. ${remedy}`, { cause });
}

/** Whether an error, or what caused it, is a full disk, a quota or a limit on a file's size. */
export const isOutOfRoom = (error: unknown): boolean =>
  error instanceof Error && (["ENOSPC", "EDQUOT", "EFBIG"].includes(Object(error).code) || isOutOfRoom(error.cause));

/** A hash-chained NDJSON file, which any number of processes may append to at once. */
export class Ledger {
  readonly path: string;
  readonly #mask: boolean;
  /** Keeps this ledger's appends in the order of the calls. */
  #latest: Promise<unknown> = Promise.resolve();

  constructor({ path = join(stateFolder(), "ledger.ndjson"), mask = true }: LedgerOptions = {}) {
    this.path = resolve(path);
    this.#mask = mask;
  }

  /** Resolves once the record is on the disk, and rejects if it is not. */
  append(entry: LedgerEntry): Promise<LedgerRecord> {
    return this.#append(entry);
  }

  /** The parts in `plain` hold none of a user's text. Masking each would cost a hook a parse. */
  async #append(entry: LedgerEntry, plain: Pick<LedgerEntry, "note" | "data"> = {}): Promise<LedgerRecord> {
    const { decision, event = "decision", argv = [], cwd = process.cwd(), note, policy_hash = null } = entry;
    if (!["allow", "confirm", "deny"].includes(decision) || !argv.every((word) => typeof word === "string")) {
      throw new TypeError("a ledger entry needs a decision (allow, confirm or deny), and an argv of strings if any");
    }
    const mask: typeof maskRecord = this.#mask ? maskRecord : (parts) => parts;
    const data = entry.data === undefined ? undefined : snapshot(entry.data, "data");
    const shown = { ...mask({ argv: [...argv], note, data }), ...plain };
    const content = {
      timestamp_secs: Math.floor(Date.now() / 1000),
      event,
      cwd,
      argv: shown.argv,
      decision,
      note: shown.note,
      policy_hash,
      data: shown.data,
    };
    const appended = this.#latest.then(() =>
      appendRecord(this.path, (torn) => ({
        ...content,
        torn_tail: mask({ argv: [], note: torn }).note,
      })),
    );
    this.#latest = appended.catch(() => {});
    try {
      return await appended;
    } catch (error) {
      throw writeError(this.path, error);
    }
  }

  /** Moves the records to `archive`, by default a file beside this one, and starts again with a link to their head. */
  async rotate(archive?: string): Promise<Rotation> {
    const now = new Date();
    const { dir, name, ext } = parse(this.path);
    const file = resolve(archive ?? format({ dir, name: `${name}-${now.toJSON().replace(/[-:.]/g, "")}`, ext }));
    try {
      if (existsSync(file)) throw new Error(`${file} already exists`);
      const { data } = await rotateRecords(this.path, file, ({ seq, hash }) => ({
        timestamp_secs: Math.floor(now.getTime() / 1000),
        event: ROTATION,
        cwd: process.cwd(),
        argv: [],
        decision: "allow",
        note: `continues ${file}`,
        policy_hash: null,
        data: { file, records: seq, head: hash } satisfies Rotation,
      }));
      return data as Rotation;
    } catch (error) {
      throw fileError("rotate the ledger", this.path, error);
    }
  }

  /** Records a ruleset's verdict. Its messages are left out, since they can quote the proposal and the state. */
  appendVerdict({ decision, policyHash, stateHash, failed }: Verdict, details: Details = {}): Promise<LedgerRecord> {
    const data = { state_hash: stateHash, failed, ...(details.data !== undefined && { host: details.data }) };
    return this.append({ ...details, event: "verdict", decision, policy_hash: policyHash, data });
  }

  /** Records a command policy's decision, with the rules behind it. */
  appendDecision(
    { decision, policyHash, mode, score, reasons }: Decision,
    {
      plainNote,
      ...details
    }: Omit<Details, "data"> & { /** In place of `note`, and not masked. */ readonly plainNote?: string },
  ): Promise<LedgerRecord> {
    const rules = [...new Set(reasons.map((reason) => reason.rule))];
    const objections = rules
      .flatMap((rule) => reasons.find((reason) => reason.rule === rule && reason.decision !== "allow") ?? [])
      .map(({ rule, message }) => ({ rule, message }));
    const data = { mode, score, rules, ...(objections.length > 0 && { reasons: objections }) };
    const entry = { ...details, decision, policy_hash: policyHash };
    const note = plainNote === undefined ? {} : { note: plainNote };
    return rules.length > 0 ? this.#append({ ...entry, data }, note) : this.#append(entry, { ...note, data });
  }

  /** Streams the records, oldest first, without verifying them. `onDamage` is told of each line that is not one. */
  async *records(onDamage?: (line: number) => void): AsyncGenerator<LedgerRecord> {
    try {
      for await (const line of readLines(this.path)) {
        const record = parseRecord(line.text);
        if (record) yield record;
        else onDamage?.(line.number);
      }
    } catch (error) {
      throw fileError("read the ledger", this.path, error);
    }
  }

  /** Finds the first record that is not as it was written. With an earlier report's `head`, also finds a cut tail. */
  async verify({ head }: { readonly head?: string | undefined } = {}): Promise<ChainReport> {
    try {
      const report = await verifyChain(readLines(this.path), head);
      const isFromEarlierFile = head && report.problem?.kind === "cut" && (await this.#descendsFrom(head));
      return isFromEarlierFile ? await verifyChain(readLines(this.path)) : report;
    } catch (error) {
      throw fileError("read the ledger", this.path, error);
    }
  }

  /** Whether `head` is in one of the files that this ledger was rotated from, with the chain whole from there on. */
  async #descendsFrom(head: string): Promise<boolean> {
    for await (const { event, data } of this.records()) {
      if (event !== ROTATION) break;
      const earlier = data as Rotation;
      if (earlier.head === head) return true;
      const path = [earlier.file, join(dirname(this.path), basename(earlier.file))].find(existsSync);
      if (!path) break;
      const archive = new Ledger({ path });
      return (await archive.verify()).head === earlier.head && (await archive.verify({ head })).ok;
    }
    return false;
  }
}

/** The ledger that `[audit]` names, unless it is switched off. */
export function configuredLedger({ audit }: Config): Ledger | undefined {
  return audit.enabled ? new Ledger(audit) : undefined;
}

/** Streams the lines that are not blank. One that cannot be decoded is given as a text that is no record. */
async function* readLines(path: string): AsyncGenerator<LedgerLine> {
  let terminated = true;
  async function* chunks(): AsyncGenerator<Buffer> {
    yield* createReadStream(path, { highWaterMark: 256 * 1024 });
    terminated = false;
  }

  let number = 0;
  for await (const batch of lineBatches(chunks())) {
    for (const line of batch) {
      number++;
      const text = typeof line === "string" ? line.trim() : `${line.message}: ${line.head}…${line.tail}`;
      if (text) yield { number, text, terminated };
    }
  }
}
