import { foldCase, hasSpelling, type Spelling, spellingsOf } from "./mentions.ts";
import type { Session } from "./session.ts";

/** A process that asks once or twice, as the hook does, is better off with a scan than with an index. */
const SCANS_BEFORE_INDEX = 4;

const wordsOf = (text: string): string[] => foldCase(text).match(/[a-z\d]+/g) ?? [];

type Spellings = readonly [Spelling, ...Spelling[]];

/** Where values came from: what the user wrote, and what results vouched for. */
export class Provenance {
  readonly #session: Session;
  /** When each value was last vouched for. */
  readonly #vouched = new Map<string, number>();
  /** The positions of the messages that have each word. */
  readonly #messagesWith = new Map<string, number[]>();
  #vouchingsSeen = 0;
  #messagesSeen = 0;
  #scans = 0;

  constructor(session: Session) {
    this.#session = session;
  }

  /** Whether a result vouched for the value after `since`. */
  isVouched([{ text }]: Spellings, since: number): boolean {
    const { vouchings } = this.#session;
    for (; this.#vouchingsSeen < vouchings.length; this.#vouchingsSeen++) {
      const { values, at } = vouchings[this.#vouchingsSeen] as (typeof vouchings)[number];
      for (const each of values) this.#vouched.set(spellingsOf(each)[0].text, at);
    }
    return (this.#vouched.get(text) ?? -Infinity) > since;
  }

  /** Whether a message from position `first` on mentions the value. Nothing if a search had to give up. */
  isMentioned(spellings: Spellings, first: number): boolean | undefined {
    const { messages } = this.#session;
    const candidates = this.#candidates(spellings);
    for (let index = (candidates ?? messages).length - 1; index >= 0; index--) {
      const position = candidates ? (candidates[index] as number) : index;
      if (position < first) break;
      const text = messages[position]?.text;
      const found = typeof text === "string" && hasSpelling(text, spellings);
      if (found !== false) return found === true || undefined;
    }
    return false;
  }

  /** The messages that have the value's rarest word, or nothing if all must be searched. */
  #candidates(spellings: Spellings): readonly number[] | undefined {
    if (++this.#scans <= SCANS_BEFORE_INDEX) return undefined;
    this.#index();
    // A number's decimals may be written with more zeros.
    const words = wordsOf(spellings[0].text).slice(0, spellings.length > 1 ? 1 : undefined);
    let fewest: readonly number[] | undefined;
    for (const word of words) {
      const positions = this.#messagesWith.get(word) ?? [];
      if (!fewest || positions.length < fewest.length) fewest = positions;
    }
    return fewest;
  }

  #index(): void {
    const { messages } = this.#session;
    for (; this.#messagesSeen < messages.length; this.#messagesSeen++) {
      const text = messages[this.#messagesSeen]?.text;
      for (const word of typeof text === "string" ? wordsOf(text) : []) {
        const positions = this.#messagesWith.get(word);
        if (!positions) this.#messagesWith.set(word, [this.#messagesSeen]);
        else if (positions.at(-1) !== this.#messagesSeen) positions.push(this.#messagesSeen);
      }
    }
  }
}
