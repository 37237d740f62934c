import type { AST } from "@eslint-community/regexpp";
import type { Pattern } from "../../../runtime/shape.ts";
import { type Atom, between, charactersOf } from "../../regex/characters.ts";
import { parsePattern } from "../../regex/parse.ts";
import { apply, type Term, text } from "../smt/term.ts";

const regex = (operator: string, ...args: Term[]): Term => apply("RegLan", operator, ...args);

const ANYTHING = regex("re.all");
const EMPTY = regex("str.to_re", text(""));

const chain = (operator: string, parts: readonly Term[], none: Term): Term =>
  parts.length > 1 ? regex(operator, ...parts) : (parts[0] ?? none);

const union = (parts: readonly Term[]): Term => chain("re.union", parts, regex("re.none"));

/** The solver has characters above the last code unit. They are made to behave as that one does. */
function unitRange(first: number, last: number): Term {
  const unit = (code: number): Term => text(String.fromCharCode(code));
  return regex("re.range", unit(first), last === 0xffff ? apply("String", '"\\u{2ffff}"') : unit(last));
}

export const WITHOUT_SURROGATES = regex("re.*", union([unitRange(0, 0xd7ff), unitRange(0xe000, 0xffff)]));

const isAnchor = (element: AST.Element | undefined, kind: "start" | "end"): boolean =>
  element?.type === "Assertion" && element.kind === kind;

const isGroup = (element: AST.Element | undefined): element is AST.Group | AST.CapturingGroup =>
  element?.type === "Group" || element?.type === "CapturingGroup";

const hasAnchor = (element: AST.Element | undefined, kind: "start" | "end"): boolean =>
  isAnchor(element, kind) ||
  (isGroup(element) && element.alternatives.some(({ elements }) => elements.some((it) => hasAnchor(it, kind))));

/** The texts in which a pattern finds a match. */
export class Language {
  readonly term: Term;
  /** False for word boundaries, anchors inside the pattern or with `m`, and pairs of code units with `u`. */
  isExact = true;
  readonly #flags: string;

  constructor(pattern: Pattern) {
    this.#flags = pattern.flags;
    this.term = this.#choice(parsePattern(pattern).alternatives, true, true);
  }

  /** On an open side any text may stand beside the match, unless an anchor closes that side. */
  #choice(alternatives: readonly AST.Alternative[], openLeft: boolean, openRight: boolean): Term {
    return union(alternatives.map(({ elements }) => this.#sequence(elements, openLeft, openRight)));
  }

  #sequence(elements: readonly AST.Element[], openLeft: boolean, openRight: boolean): Term {
    const closesLeft = openLeft && hasAnchor(elements[0], "start");
    const closesRight = openRight && hasAnchor(elements.at(-1), "end");
    if ((closesLeft || closesRight) && this.#flags.includes("m")) this.isExact = false;
    const parts = elements.map((element, at) =>
      this.#element(element, closesLeft && at === 0, closesRight && at === elements.length - 1),
    );
    const padding = (isNeeded: boolean): Term[] => (isNeeded ? [ANYTHING] : []);
    return chain(
      "re.++",
      [...padding(openLeft && !closesLeft), ...parts, ...padding(openRight && !closesRight)],
      EMPTY,
    );
  }

  #element(element: AST.Element, isFirst: boolean, isLast: boolean): Term {
    switch (element.type) {
      case "Group":
      case "CapturingGroup":
        return this.#choice(element.alternatives, isFirst, isLast);
      case "Quantifier": {
        const { min, max } = element;
        const body = this.#element(element.element, false, false);
        const repeat = (most: number): Term => (most === 0 ? EMPTY : regex(`(_ re.loop ${min} ${most})`, body));
        return max === Number.POSITIVE_INFINITY ? regex("re.++", repeat(min), regex("re.*", body)) : repeat(max);
      }
      case "Assertion":
      case "Backreference":
        if (!isFirst && !isLast) this.isExact = false;
        return EMPTY;
      case "Character":
      case "CharacterClass":
      case "CharacterSet":
      case "ExpressionCharacterClass":
        return this.#atom(element);
    }
  }

  #atom(atom: Atom): Term {
    const set = charactersOf(atom, this.#flags);
    const touchesPairs = between(set, 0xd800, 0xdfff).length + between(set, 0x10000, 0x10ffff).length > 0;
    if (touchesPairs && this.#flags.includes("u")) this.isExact = false;
    return union(between(set, 0, 0xffff).map(([first, last]) => unitRange(first, last)));
  }
}
