// Calls that wait for a person's yes from another terminal, because their host cannot ask. Each is one file.
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "#sha256";
import { stateFolder } from "../../system/folders.ts";
import { writePrivateFile } from "../../system/private-file.ts";
import { HOSTS } from "./hosts/index.ts";

const VERSION = 1;

/** How long each status lasts, in minutes. */
export const MINUTES = { waiting: 15, approved: 5, rejected: 5 } as const;

/** What a person is shown. Credentials are masked in it, and nothing else. */
export interface Question {
  readonly host: string;
  readonly cwd: string;
  /** Each call, and then a tool's arguments. */
  readonly calls: readonly string[];
  /** Whether the call is too long for all of it to be there. */
  readonly isCut?: boolean;
  readonly reasons: readonly { readonly rule: string; readonly message: string }[];
}

export interface Approval extends Question {
  readonly version: typeof VERSION;
  readonly code: string;
  /** Covers the call, its conversation and the reasons. */
  readonly hash: string;
  readonly status: keyof typeof MINUTES;
  /** When it got that status, in milliseconds since 1970. */
  readonly at: number;
}

const approvalsFolder = (): string => join(stateFolder(), "approvals");

const pathOf = (code: string): string => join(approvalsFolder(), `${code}.json`);

/** Undefined if there is none, or it has run out. */
function find(code: string): Approval | undefined {
  if (!/^[0-9a-f]+$/.test(code) || !existsSync(pathOf(code))) return undefined;
  try {
    const approval: Approval = JSON.parse(readFileSync(pathOf(code), "utf8"));
    const age = Date.now() - approval.at;
    return approval.version === VERSION && age >= 0 && age < MINUTES[approval.status] * 60_000 ? approval : undefined;
  } catch {
    // One that is damaged lets nothing through, and the next attempt replaces it.
    return undefined;
  }
}

function save(approval: Approval): Approval {
  writePrivateFile(pathOf(approval.code), JSON.stringify(approval));
  return approval;
}

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** The calls that wait, oldest first. */
export function waitingApprovals(): Approval[] {
  const all = namesIn(approvalsFolder()).flatMap((name) => find(name.replace(/\.json$/, "")) ?? []);
  return all.filter(({ status }) => status === "waiting").sort((a, b) => a.at - b.at);
}

/** The policy denies an agent's attempt to answer. This catches one that it could not see, as in a Makefile. */
export function refuseInsideAgent(): void {
  const host = Object.values(HOSTS).find(({ mark }) => mark && process.env[mark]);
  if (host)
    throw new Error(
      `only a person may answer, in a terminal of their own; ${host.mark} shows that this one is ${host.title}'s`,
    );
}

/** A person's answer. A no also takes back a yes that has not been used. `hash` is that of the call they were shown. */
export function answerApproval(code: string, status: "approved" | "rejected", hash?: string): Approval {
  const approval = find(code.trim().toLowerCase());
  if (approval && hash && approval.hash !== hash) throw new Error(`the code ${code} now stands for another call`);
  if (!approval || (approval.status === "approved" && status === "approved")) {
    const why = approval ? "it is approved already" : `a code lasts ${MINUTES.waiting} minutes`;
    throw new Error(`no call is waiting under the code ${code}: ${why}`);
  }
  return save({ ...approval, status, at: Date.now() });
}

/** The approvals of one exact call. */
export class Approvals {
  readonly code: string;
  readonly #hash: string;

  constructor(call: unknown) {
    this.#hash = sha256(JSON.stringify(call));
    // A code that is taken goes on meaning the call that the person may be looking at.
    const taken = find(this.#hash.slice(0, 8))?.hash;
    this.code = taken === undefined || taken === this.#hash ? this.#hash.slice(0, 8) : this.#hash;
  }

  /** Uses up a yes. A host may put each call to the hooks of several `entries`, and each can use it once. */
  take(entry: string): boolean {
    const approval = this.#current();
    if (approval?.status !== "approved") return false;
    try {
      writeFileSync(join(approvalsFolder(), `${this.code}.${approval.at}.${entry}`), "", { flag: "wx" });
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
      throw error;
    }
  }

  /** Lists the call as waiting, unless a person has just said no. */
  wait(question: Question): Approval {
    const current = this.#current();
    if (current?.status === "rejected") return current;
    removeOld();
    return save({
      version: VERSION,
      code: this.code,
      hash: this.#hash,
      status: "waiting",
      at: Date.now(),
      ...question,
    });
  }

  #current(): Approval | undefined {
    const approval = find(this.code);
    return approval?.hash === this.#hash ? approval : undefined;
  }
}

function removeOld(): void {
  for (const name of namesIn(approvalsFolder())) {
    const path = join(approvalsFolder(), name);
    const { mtimeMs = Infinity } = statSync(path, { throwIfNoEntry: false }) ?? {};
    if (Date.now() - mtimeMs > MINUTES.waiting * 60_000) rmSync(path, { force: true });
  }
}
