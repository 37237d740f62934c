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
  /** A recording repeats its state, and is held until the end. */
  readonly #states = new Map<string, unknown>();
  #lines = 0;
  #isAtStart = true;
  /** The lines so far, if the file seems to be one JSON value. */
  #document: { readonly lines: string[]; size: number } | undefined;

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
      if (record.part === undefined) return [{ id, place, state, steps }];
      this.#addPart(this.#gather("recording", id, place), record, steps);
    } else if (isClaudeRecord(record)) {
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
  #addPart(steps: Steps, { call, end }: Fields, added: readonly unknown[]): void {
    if (!added.every(isObject)) throw new Error("a step is not an object");
    for (const fields of added) {
      const step = { ...fields, state: this.#shared(fields.state) } as Step;
      steps.forget(call);
      if (call === undefined) steps.add(step);
      else steps.start(call, step);
    }
    if (isObject(end)) steps.end(call, end);
  }

  #shared(state: unknown): unknown {
    const text = JSON.stringify(state);
    if (!this.#states.has(text)) this.#states.set(text, state);
    return this.#states.get(text);
  }

  #gather(kind: Gathering["kind"], id: unknown, place: Place): Steps {
    const key = JSON.stringify([kind, id]);
    const gathering = this.#gatherings.get(key) ?? { kind, id, place, steps: new Steps(), lastFile: place.file };
    this.#gatherings.set(key, gathering);
    gathering.lastFile = place.file;
    return gathering.steps;
  }

  #release(isWhole: (gathering: Gathering) => boolean): Transcript[] {
    return [...this.#gatherings].flatMap(([key, gathering]) => {
      if (!isWhole(gathering)) return [];
      this.#gatherings.delete(key);
      const { kind, id, place, steps } = gathering;
      return { id, place, steps: steps.byTime(), ...(kind === "claude" && { host: kind }) };
    });
  }
}

/** All that one file's text holds. */
export function readTranscripts(text: string, file: string): Found[] {
  const reader = new TranscriptReader();
  const lines = text.replace(/^\uFEFF/, "").split("\n");
  return [...lines.flatMap((line) => reader.line(file, line)), ...reader.endFile(file), ...reader.end()];
}
