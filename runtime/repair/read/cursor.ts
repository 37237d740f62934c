import type { Repair } from "../../contract/types.ts";
import { Fault } from "../../fault.ts";

export const CUT_OFF = "the text ends before the JSON does";

/** A comment that stands for something left out. */
const ELISION =
  /^\W*(\.\.\.|…|etc\b|more\b|and so on)|\b(\d+ more|rest of|omitted|truncated|(more|other|remaining) (item|entr|row|field))/i;
const HASHTAG = /#[^\s#]/y;
const COMMENT = /(?:\/\/|#)[^\n\r]*|\/\*[\s\S]*?(?:\*\/|$)/y;

/** A position in damaged text, and the changes made so far. Errors are thrown as a `Fault`, which has no stack to pay for. */
export class Cursor {
  readonly text: string;
  /** Whether a bare word belongs to an enum of the contract, if there is one. */
  readonly isMember: ((word: string) => boolean) | undefined;
  at = 0;
  repairs: Repair[] = [];
  /** The list or object being read. Each kind of change is recorded once for it. */
  scope: Scope = { path: () => "", noted: [] };

  constructor(text: string, isMember?: (word: string) => boolean) {
    this.text = text;
    this.isMember = isMember;
  }

  note(strategy: string): void {
    if (this.scope.noted.includes(strategy)) return;
    this.scope.noted.push(strategy);
    this.repairs.push({ path: this.scope.path(), strategy, confidence: 1 });
  }

  fail(problem: string): never {
    const lines = this.text.slice(0, this.at).split("\n");
    const place = `line ${lines.length}, column ${(lines.at(-1) as string).length + 1}`;
    throw new Fault(this.at < this.text.length ? `${problem} at ${place}` : CUT_OFF);
  }

  /** Whether a sticky pattern matches at a position. */
  sees(pattern: RegExp, at = this.at): boolean {
    pattern.lastIndex = at;
    return pattern.test(this.text);
  }

  /** Consumes what a sticky pattern matches here. */
  take(pattern: RegExp): string | undefined {
    if (!this.sees(pattern)) return undefined;
    const taken = this.text.slice(this.at, pattern.lastIndex);
    this.at = pattern.lastIndex;
    return taken;
  }

  /** Moves past white space and comments, and gives the next character. */
  peek(): string {
    for (;;) {
      const code = this.text.charCodeAt(this.at);
      if (code <= 32 || code === 0xa0) {
        this.at++;
        continue;
      }
      const next = this.text.charAt(this.at);
      const comment =
        (next === "/" || (next === "#" && !(this.scope.isList && this.sees(HASHTAG)))) && this.take(COMMENT);
      if (!comment) return next;
      if (ELISION.test(comment)) this.fail("a comment says that something is left out");
      this.note("comment");
    }
  }
}

interface Scope {
  readonly path: () => string;
  readonly isList?: boolean;
  readonly inObject?: boolean;
  readonly noted: string[];
}
