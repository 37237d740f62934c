import { isObject, type Json, parseOr } from "../json.ts";
import type { Outcome } from "../types.ts";
import { sha256 } from "../values/index.ts";

const LEDGER_VERSION = 1;

/** What a host records. */
export interface LedgerEntry {
  readonly decision: Outcome;
  /** `decision` before a command, `outcome` after it, `verdict` for a ruleset, or a name of the host's own. */
  readonly event?: string | undefined;
  readonly argv?: readonly string[] | undefined;
  readonly cwd?: string | undefined;
  readonly note?: string | undefined;
  readonly policy_hash?: string | undefined;
  readonly data?: Json | undefined;
}

export interface LedgerRecord {
  readonly version: number;
  /** The record's place in the ledger, from 1. */
  readonly seq: number;
  readonly timestamp_secs: number;
  readonly event: string;
  readonly cwd: string;
  readonly argv: readonly string[];
  readonly decision: Outcome;
  readonly note?: string | undefined;
  readonly policy_hash: string | null;
  readonly data?: Json | undefined;
  /** What an interrupted write had left at the end of the file when this record was added. */
  readonly torn_tail?: string | undefined;
  readonly prev_hash: string;
  readonly hash: string;
}

/** Enough of a record to add the next. */
export type Link = Pick<LedgerRecord, "seq" | "hash">;
export type RecordContent = Omit<LedgerRecord, "version" | "seq" | "prev_hash" | "hash">;

export const CHAIN_START: Link = { seq: 0, hash: /* @__PURE__ */ "0".repeat(64) };

const hashMember = (hash: string): string => `,"hash":"${hash}"}`;

/** The hash covers the line's own text, so that checking it needs no canonical form. */
export function sealRecord(content: RecordContent, previous: Link): string {
  const body = JSON.stringify({ version: LEDGER_VERSION, seq: previous.seq + 1, ...content, prev_hash: previous.hash });
  return body.slice(0, -1) + hashMember(sha256(body));
}

export function isSealed(line: string, record: LedgerRecord): boolean {
  const member = hashMember(record.hash);
  return line.endsWith(member) && sha256(`${line.slice(0, -member.length)}}`) === record.hash;
}

/** An interrupted write leaves the start of one record. A text with the end of one in it is some other damage. */
export const mayBeTorn = (text: string): boolean => !/"prev_hash":"\w{64}","hash":"\w{64}"\}/.test(text);

/** Reads a line without checking its hash. Undefined if it is not a record. */
export function parseRecord(line: string): LedgerRecord | undefined {
  const value = parseOr(line);
  if (!isObject(value) || typeof value.version !== "number" || typeof value.hash !== "string") return undefined;
  if (value.version > LEDGER_VERSION) {
    throw new Error(
      `it has a record of version ${value.version}, and this shieldlang knows ${LEDGER_VERSION}: upgrade it`,
    );
  }
  const isComplete =
    Number.isSafeInteger(value.seq) &&
    Number.isSafeInteger(value.timestamp_secs) &&
    typeof value.decision === "string" &&
    Array.isArray(value.argv) &&
    value.argv.every((word) => typeof word === "string");
  return isComplete ? (value as unknown as LedgerRecord) : undefined;
}
