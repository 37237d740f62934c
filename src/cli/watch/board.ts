// What `shield watch` shows, and what its keys do. It knows nothing of the terminal but its size.
import type { LedgerRecord } from "../../../runtime/ledger/record.ts";
import { escapeInvisible } from "../../../runtime/values/show.ts";
import { type Approval, answerApproval, MINUTES } from "../../enforce/hook/approvals.ts";
import { messageOf } from "../../system/errors.ts";
import { approvalLines, callLines, commandOf, describeReason, reasonsOf } from "../reports/ledger.ts";

export interface Item {
  readonly id: string;
  readonly label: string;
  readonly summary: string;
  readonly details: readonly string[];
  readonly approval?: Approval;
}

const RECORDS_KEPT = 1000;
/** A key that comes sooner after the choice was meant for whatever was on the screen before. */
const READING_MS = 500;
const CONTINUED = "  … ";

function itemOfRecord(record: LedgerRecord): Item {
  const { hash, seq, timestamp_secs, event, decision, cwd, note } = record;
  const time = new Date(timestamp_secs * 1000).toTimeString().slice(0, 8);
  const [command, reasons] = [commandOf(record), reasonsOf(record)];
  return {
    id: hash,
    label: event === "rotation" ? event : decision,
    summary: [time, command || note, reasons[0] && `# ${describeReason(reasons[0])}`].filter(Boolean).join("  "),
    details: [`Record ${seq}, in ${cwd}${note ? `: ${note}` : ""}`, ...callLines([command], reasons)],
  };
}

const itemOfApproval = (approval: Approval): Item => ({
  id: approval.hash,
  label: "waiting",
  summary: `${approval.code}  ${approval.calls.join("; ")}`,
  details: approvalLines(approval),
  approval,
});

/** Terminals disagree about how wide other characters are, so room is left for two columns each. */
function wrap(line: string, width: number): string[] {
  const text = escapeInvisible(line);
  const room = Math.max(1, Math.floor((width - CONTINUED.length) / (/[^ -~]/.test(text) ? 2 : 1)));
  const parts = text.match(new RegExp(`.{1,${room}}`, "gu")) ?? [""];
  return parts.map((part, index) => (index === 0 ? part : CONTINUED + part));
}

/** The item that a person has chosen. Only their keys change it, however the list shifts. */
interface Choice {
  readonly item: Item;
  readonly at: number;
  lines: readonly string[];
  top: number;
  isReadToEnd: boolean;
  answer?: "approved" | "rejected";
}

export class Board {
  /** Newest first. */
  #records: Item[] = [];
  #waiting: Item[] = [];
  #choice: Choice | undefined;
  #pane = { width: 0, height: 0 };
  /** The response to the last key. */
  #notice = "";

  get items(): readonly Item[] {
    return [...this.#waiting, ...this.#records];
  }

  get waiting(): number {
    return this.#waiting.length;
  }

  /** The chosen item's place in the list, or -1. */
  get index(): number {
    return this.items.findIndex(({ id }) => id === this.#choice?.item.id);
  }

  /** The part of the chosen item that fits the pane, or else of the first item. */
  get page(): readonly string[] {
    const { width, height } = this.#pane;
    if (this.#choice) return this.#choice.lines.slice(this.#choice.top, this.#choice.top + height);
    const details = this.items[0]?.details.slice(0, height) ?? [];
    return details.flatMap((line) => wrap(line.slice(0, width * height), width)).slice(0, height);
  }

  get status(): string {
    const choice = this.#choice;
    if (this.#notice) return this.#notice;
    if (!choice) return this.waiting > 0 ? "Tab chooses a waiting call." : "";
    if (choice.answer === "rejected") return "Rejected.";
    if (choice.answer) return `Approved, once. Tell the agent to try again within ${MINUTES.approved} minutes.`;
    if (choice.item.approval && this.index < 0) return "This call is no longer waiting.";
    const below = choice.lines.length - choice.top - this.#pane.height;
    if (below > 0) return `Space shows more: ${below} of ${choice.lines.length} lines are below.`;
    return choice.item.approval ? "Press a to approve this call once, or r to reject it." : "";
  }

  /** Whether anything has changed. */
  update(records: readonly LedgerRecord[], waiting: readonly Approval[]): boolean {
    const added = records.filter(({ event }) => event !== "outcome").slice(-RECORDS_KEPT);
    const before = this.#waiting.map(({ id }) => id).join();
    this.#records = [...added.map(itemOfRecord).reverse(), ...this.#records].slice(0, RECORDS_KEPT);
    this.#waiting = waiting.map(itemOfApproval);
    return added.length > 0 || before !== waiting.map(({ hash }) => hash).join();
  }

  /** The lines break elsewhere now, so reading starts again from the top. */
  resize(width: number, height: number): void {
    this.#pane = { width, height };
    if (!this.#choice) return;
    this.#choice.lines = this.#choice.item.details.flatMap((line) => wrap(line, width));
    this.#choice.top = 0;
    this.scroll(0);
  }

  choose(item: Item | undefined): void {
    this.#notice = "";
    this.#choice = item && { item, at: performance.now(), lines: [], top: 0, isReadToEnd: false };
    this.resize(this.#pane.width, this.#pane.height);
  }

  move(step: 1 | -1): void {
    const { items, index } = this;
    this.choose(items[Math.max(0, Math.min(index + step, items.length - 1))]);
  }

  chooseNextWaiting(): void {
    this.choose(this.#waiting[this.index + 1] ?? this.#waiting[0]);
  }

  scroll(pages: 1 | 0 | -1): void {
    const choice = this.#choice;
    const { height } = this.#pane;
    this.#notice = "";
    if (!choice || height === 0) return;
    const last = Math.max(0, choice.lines.length - height);
    choice.top = Math.max(0, Math.min(choice.top + pages * height, last));
    choice.isReadToEnd ||= choice.top === last;
  }

  answer(answer: "approved" | "rejected"): void {
    try {
      const choice = this.#choice;
      const approval = choice?.item.approval;
      if (!choice || !approval) throw new Error("Choose a waiting call first, with Tab.");
      if (answer === "approved") this.#refuseUnread(choice, approval);
      answerApproval(approval.code, answer, approval.hash);
      choice.answer = answer;
      this.#notice = "";
    } catch (error) {
      this.#notice = messageOf(error);
    }
  }

  #refuseUnread({ at, isReadToEnd }: Choice, { code, isCut }: Approval): void {
    if (this.index < 0) throw new Error("This call is no longer waiting, so nothing was approved.");
    if (isCut) throw new Error(`Too long to show whole. \`shield approve ${code}\` approves it unseen.`);
    if (!isReadToEnd || this.#pane.height === 0) throw new Error("Read it to the end first: Space shows more.");
    if (performance.now() - at < READING_MS) throw new Error("That was too soon. Read the call, then press a again.");
  }
}
