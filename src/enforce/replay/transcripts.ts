// Reads every kind of transcript. Nothing here needs Node, so a web page can use it.
import { messageOf } from "../../../runtime/fault.ts";
import { hasTooManyParts, isObject, TOO_MANY_PARTS } from "../../../runtime/json.ts";
import { addClaudeRecord, isClaudeRecord } from "./claude-code.ts";
import { addMessage, type Fields, isMessage, type Step, Steps } from "./messages.ts";

export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface Transcript {
  readonly id: unknown;
  /** Where it starts. */
  readonly place: Place;
  readonly state?: unknown;
  readonly steps: readonly Step[];
  /** The coding agent whose own names the tools have. */
  readonly host?: "claude";
}

export interface Skipped {
  readonly place: Place;
  readonly problem: string;
}

export type Found = Transcript | Skipped;

/** A session that is spread over lines. */
interface Gathering {
  readonly kind: "messages" | "claude" | "recording";
  readonly id: unknown;
  readonly place: Place;
  readonly steps: Steps;
  lastFile: string;
}

const keyOf = (kind: Gathering["kind"], id: unknown): string => JSON.stringify([kind, id]);

const NO_SESSION = "it is not a session with `steps`, a list of messages or a record of Claude Code";

const MAX_DOCUMENT = 64 * 2 ** 20;

/** The first line of JSON that goes on in the next. */
const OPENS_DOCUMENT = /^\s*[[{](?:.*[[{,])?\s*$/s;

function parse(text: string): unknown {
  if (hasTooManyParts(text)) throw new Error(TOO_MANY_PARTS);
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw new Error("it is not JSON");
  }
}

/**
 * Takes files line by line, and gives each session as soon as it is whole. Call `endFile` after each file, and `end`
 * after the last.
 */
export class TranscriptReader {
  readonly #gatherings = new Map<string, Gathering>();
  /** How many parts of each recorded session are still to come, where they have been counted. */
  readonly #partsLeft = new Map<string, number>();
  /** A recording repeats its state on every call. */
  #lastState: { readonly text?: string; readonly value?: unknown } = {};
  #lines = 0;
  #isAtStart = true;
  /** The lines so far, if the file seems to be one JSON value. */
  #document: { readonly lines: string[]; size: number } | undefined;

  /**
   * Says whether the line is a part of a recorded session. Such a session is held until `end`, unless every line has
   * been through this first.
   */
  countPart(text: string): boolean {
    try {
      const record = text.includes('"part"') && parse(text);
      if (!isObject(record) || record.part === undefined || !Array.isArray(record.steps)) return false;
      const key = keyOf("recording", record.id);
      this.#partsLeft.set(key, (this.#partsLeft.get(key) ?? 0) + 1);
      return true;
    } catch {
      return false;
    }
  }

  /** An error stands for a line that could not be read. */
  line(file: string, text: string | Error): Found[] {
    const place = { file, line: ++this.#lines };
    if (typeof text !== "string") return [...this.#undoDocument(file, 1), { place, problem: text.message }];
    if (this.#isAtStart && text.trim() !== "") {
      this.#isAtStart = false;
      if (OPENS_DOCUMENT.test(text.slice(0, 100_000))) this.#document = { lines: [], size: 0 };
    }
    if (!this.#document) return this.#read(text, place);
    this.#document.lines.push(text);
    this.#document.size += text.length;
    return this.#document.size > MAX_DOCUMENT ? this.#undoDocument(file) : [];
  }

  endFile(file: string): Found[] {
    const found = this.#document ? this.#readDocument(file, this.#document.lines) : [];
    this.#document = undefined;
    this.#lines = 0;
    this.#isAtStart = true;
    // The files of a Claude Code session's subagents follow its own.
    const isWhole = ({ kind, lastFile }: Gathering) => kind === "messages" || (kind === "claude" && lastFile !== file);
    return [...found, ...this.#release(isWhole)];
  }

  end(): Found[] {
    return this.#release(() => true);
  }

  #readDocument(file: string, lines: readonly string[]): Found[] {
    const found = this.#read(lines.join("\n"), { file, line: this.#lines - lines.length + 1 });
    if (!found.every((finding) => "problem" in finding)) return found;
    // Either it is a damaged document, which is one problem, or only its first line is damaged.
    const sessions = this.#gatherings.size;
    const byLine = this.#undoDocument(file);
    return this.#gatherings.size > sessions || byLine.some((finding) => "steps" in finding) ? byLine : found;
  }

  /** Reads the lines one by one after all. `later` lines have come since. */
  #undoDocument(file: string, later = 0): Found[] {
    const lines = this.#document?.lines ?? [];
    const first = this.#lines - later - lines.length + 1;
    this.#document = undefined;
    return lines.flatMap((text, index) => this.#read(text, { file, line: first + index }));
  }

  #read(text: string, place: Place): Found[] {
    if (!/\S/.test(text)) return [];
    try {
      const value = parse(text);
      const isSeveral = Array.isArray(value) && value.length > 0 && !value.some(isMessage);
      if (!isSeveral) return this.#take(value, place, `${place.file}:${place.line}`);
      return value.flatMap((each, index) => this.#take(each, place, `${place.file}:${place.line}[${index}]`));
    } catch (error) {
      return [{ place, problem: messageOf(error) }];
    }
  }

  #take(value: unknown, place: Place, defaultId: string): Found[] {
    const record: Fields = isObject(value) ? value : { messages: value };
    const { id = defaultId, state, steps, messages = record.input } = record;
    if (Array.isArray(steps)) {
      return record.part === undefined ? [{ id, place, state, steps }] : this.#addPart(record, steps, place);
    }
    if (isClaudeRecord(record)) {
      const { sessionId = place.file, message } = record;
      if (isObject(message)) addClaudeRecord(this.#gather("claude", sessionId, place), record, message);
    } else if (isMessage(record)) {
      addMessage(this.#gather("messages", place.file, place), record);
    } else if (Array.isArray(messages) && messages.some(isMessage)) {
      const list = new Steps();
      for (const message of messages.filter(isMessage)) addMessage(list, message);
      return [{ id, place, state, steps: list.list() }];
    } else {
      return [{ place, problem: NO_SESSION }];
    }
    return [];
  }

  /** As `Recording` writes it. A call that is judged again after a yes takes the place of the one that asked. */
  #addPart({ id, call, end }: Fields, added: readonly unknown[], place: Place): Found[] {
    const key = keyOf("recording", id);
    const left = this.#partsLeft.get(key);
    if (left === 0) throw new Error("it was added after the replay began");
    if (!added.every(isObject)) throw new Error("a step is not an object");
    const steps = this.#gather("recording", id, place);
    for (const fields of added) {
      const step = { ...fields, state: this.#shared(fields.state) } as Step;
      steps.forget(call);
      if (call === undefined) steps.add(step);
      else steps.start(call, step);
    }
    if (isObject(end)) steps.end(call, end);
    if (left !== undefined) this.#partsLeft.set(key, left - 1);
    return left === 1 ? [this.#finish(key)] : [];
  }

  #shared(value: unknown): unknown {
    if (value === undefined) return undefined;
    const text = JSON.stringify(value);
    if (text !== this.#lastState.text) this.#lastState = { text, value };
    return this.#lastState.value;
  }

  #gather(kind: Gathering["kind"], id: unknown, place: Place): Steps {
    const key = keyOf(kind, id);
    const gathering = this.#gatherings.get(key) ?? { kind, id, place, steps: new Steps(), lastFile: place.file };
    this.#gatherings.set(key, gathering);
    gathering.lastFile = place.file;
    return gathering.steps;
  }

  #release(isWhole: (gathering: Gathering) => boolean): Transcript[] {
    return [...this.#gatherings].flatMap(([key, gathering]) => (isWhole(gathering) ? this.#finish(key) : []));
  }

  #finish(key: string): Transcript {
    const { kind, id, place, steps } = this.#gatherings.get(key) as Gathering;
    this.#gatherings.delete(key);
    return { id, place, steps: steps.byTime(), ...(kind === "claude" && { host: kind }) };
  }
}

/** All that one file's text holds. */
export function readTranscripts(text: string, file: string): Found[] {
  const reader = new TranscriptReader();
  const lines = text.replace(/^\uFEFF/, "").split("\n");
  return [...lines.flatMap((line) => reader.line(file, line)), ...reader.endFile(file), ...reader.end()];
}
