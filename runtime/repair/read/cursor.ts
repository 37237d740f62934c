import { quoted, withStep } from "../../contract/path.ts";
import type { Repair } from "../../contract/types.ts";
import { Fault } from "../../fault.ts";
import { isSecretName } from "../../values/show.ts";
import { changesMeaning } from "./comments.ts";

export const CUT_OFF = "the text ends before the JSON does";

/** What the contract tells the reader. */
export interface Hints {
  /** Whether a word spells a member of one of the contract's enums. */
  readonly isMember?: (word: string) => boolean;
  /** Whether a tag or a heading names the contract. */
  readonly isName?: (name: string) => boolean;
  readonly layout?: RegExp;
  readonly secrets?: readonly string[];
  readonly wantsList?: boolean;
  /** Each key is valid in one object only, so the contract would notice a `}` put back in the wrong place. */
  readonly fixesPlaces?: boolean;
}

/** A list or object that is being read. Each kind of change is recorded once for it. */
export interface Scope {
  readonly outer: Scope | undefined;
  readonly step: string | number | undefined;
  readonly closer: string;
  readonly depth: number;
  path: string | undefined;
  noted: string[] | undefined;
}

const HASHTAG = /#[^\s#]/y;
const COMMENT = /(?:\/\/|#)[^\n\r]*|\/\*[\s\S]*?(?:\*\/|$)/y;
/** Spaces of other scripts, those of no width, and the line breaks of JSON that was half escaped. */
const ODD_SPACE = /[\s\u180e\u200b-\u200f\u2060]|\\[nrt]/y;
const KEYS = /(?<![\w-])[\w-]+(?=\\?["'”]?\s*[:=：])/g;
const FULL_WIDTH = "，：｛｝［］、";
const ASCII = ",:{}[],";

export function pathOf(scope: Scope): string {
  scope.path ??= scope.outer && scope.step !== undefined ? withStep(pathOf(scope.outer), scope.step) : "";
  return scope.path;
}

/** A position in damaged text, and the changes made so far. Errors are thrown as a `Fault`, which has no stack to pay for. */
export class Cursor {
  readonly text: string;
  readonly hints: Hints;
  readonly strict: boolean;
  at = 0;
  repairs: Repair[] = [];
  scope!: Scope;

  constructor(text: string, hints: Hints, strict: boolean) {
    this.text = text;
    this.hints = hints;
    this.strict = strict;
  }

  /** Gets ready to read a payload. */
  start(at: number): void {
    this.at = at;
    this.repairs = [];
    this.scope = { outer: undefined, step: undefined, closer: "", depth: 0, path: "", noted: undefined };
  }

  note(strategy: string): void {
    const { scope } = this;
    if (!scope.noted) scope.noted = [strategy];
    else if (scope.noted.includes(strategy)) return;
    else scope.noted.push(strategy);
    this.repairs.push({ path: pathOf(scope), strategy, confidence: 1 });
  }

  fail(problem: string): never {
    throw new Fault(problem);
  }

  /** A part of the text, for a message. Where the JSON is broken, a secret cannot be told from what is beside it. */
  cite(part: string): string {
    const hasSecret = this.hints.secrets?.length || this.text.match(KEYS)?.some((key) => isSecretName(key));
    return hasSecret ? "some text" : quoted(part.trim());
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

  /** Moves past white space and comments, and gives the next character. Full-width punctuation is given as ASCII. */
  peek(): string {
    const { text } = this;
    for (; this.at < text.length; this.at++) {
      const code = text.charCodeAt(this.at);
      if (code <= 32) continue;
      const next = text[this.at] as string;
      return code > 126 || next === "/" || next === "#" || next === "\\" ? this.#peekPastOddities() : next;
    }
    return "";
  }

  #peekPastOddities(): string {
    for (;;) {
      const { at, text } = this;
      const next = text.charAt(at);
      if (next === "/" || next === "#") {
        // In `[#a, #b]` and `12 #4`, the mark is part of a value.
        const isValue = next === "#" && this.sees(HASHTAG) && (this.scope.closer !== "}" || this.sees(/(?<=\w *)/y));
        if (isValue || !this.sees(COMMENT)) return next;
        const end = COMMENT.lastIndex;
        if (changesMeaning(text.slice(at, end), text, at, this.strict))
          this.fail("a comment may change what the JSON means");
        this.at = end;
        this.note("comment");
      } else if (next === " " || next === "\n") {
        this.at++;
      } else if (next === '"') {
        return next;
      } else if (this.take(ODD_SPACE) === undefined) {
        const ascii = next && ASCII[FULL_WIDTH.indexOf(next)];
        if (ascii) this.note("punctuation");
        return ascii ?? next;
      }
    }
  }
}
