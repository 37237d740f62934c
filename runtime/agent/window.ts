import { Fault } from "../fault.ts";
import { approximate } from "../values/exact.ts";
import { type Exact, isNumber } from "../values/fraction.ts";
import { spellingsOf } from "./mentions.ts";
import { Provenance } from "./provenance.ts";
import type { Session } from "./session.ts";
import type { PastCall } from "./types.ts";
import { isSelected, type Matches, type Source, View, type ViewDefinition } from "./view.ts";

const newView = (session: Session, definition: ViewDefinition): View => new View(session, definition);
const newProvenance = (session: Session): Provenance => new Provenance(session);

/** This view declines if the log did not keep the text of some message. */
const TEXTS: ViewDefinition = {
  source: "messages",
  tools: [],
  row: (text) => (typeof text === "string" ? undefined : new Fault("the text is not there")),
};

/** What a rule reads as `session`: the part of it that is later than a moment. */
export class SessionWindow {
  readonly now: number;
  readonly tool: string;
  readonly #session: Session;
  readonly #since: number;

  constructor(session: Session, now: number, tool: string, since = -Infinity) {
    this.now = now;
    this.tool = tool;
    this.#session = session;
    this.#since = since;
  }

  recent(duration: Exact): SessionWindow {
    const since = Math.max(this.#since, this.now - approximate(duration));
    return new SessionWindow(this.#session, this.now, this.tool, since);
  }

  marked(label: string): boolean {
    return (this.#session.marks.get(label) ?? -Infinity) > this.#since;
  }

  trusts(value: string | Exact): boolean {
    const provenance = this.#session.derived(newProvenance, newProvenance);
    const spellings = spellingsOf(value);
    return (
      provenance.isVouched(spellings, this.#since) ||
      provenance.isMentioned(spellings, this.#first("messages")) === true
    );
  }

  /** What a source means, by a plain scan. Optimised code asks a view instead. */
  scan(source: Source, ...tools: string[]): readonly unknown[] {
    const isRecent = ({ at }: Pick<PastCall, "at">): boolean => at > this.#since;
    if (source === "messages") return this.#session.messages.filter(isRecent).map(({ text }) => text);
    return this.#session.calls.filter((call) => isRecent(call) && isSelected(call, source, tools));
  }

  search(definition: ViewDefinition, ...keys: unknown[]): Matches | undefined {
    return this.#session.derived(definition, newView).search(this.#first(definition.source), keys);
  }

  /** `messages.any(text => text.mentions(value))`, or nothing if that could be an error. */
  mentioned(value: unknown): boolean | undefined {
    if (!(typeof value === "string" || isNumber(value)) || !this.search(TEXTS)) return undefined;
    return this.#session.derived(newProvenance, newProvenance).isMentioned(spellingsOf(value), this.#first("messages"));
  }

  /** The position at which the window starts. */
  #first(source: Source): number {
    if (this.#since === -Infinity) return 0;
    const entries: readonly Pick<PastCall, "at">[] = this.#session[source === "messages" ? source : "calls"];
    let low = 0;
    for (let high = entries.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((entries[middle] as PastCall).at > this.#since) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
