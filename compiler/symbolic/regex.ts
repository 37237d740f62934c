import type { AST } from "@eslint-community/regexpp";
import type { Pattern } from "../../runtime/shape.ts";
import { type Atom, between, type CharacterSet, charactersMatching, charactersOf } from "../regex/characters.ts";
import { isAnchor, parsePattern } from "../regex/parse.ts";
import { stringLiteral } from "./smt/spelling.ts";
import { apply, type Term } from "./smt/term.ts";

const regex = (operator: string, ...args: Term[]): Term => apply("RegLan", operator, ...args);

const EMPTY = regex("str.to_re", stringLiteral(""));

const chain = (operator: string, parts: readonly Term[], none: Term): Term =>
  parts.length > 1 ? regex(operator, ...parts) : (parts[0] ?? none);

const union = (parts: readonly Term[]): Term => chain("re.union", parts, regex("re.none"));

/** The solver has characters above the last code unit. They are made to behave as that one does. */
function unitRange(first: number, last: number): Term {
  const unit = (code: number): Term => stringLiteral(String.fromCharCode(code));
  return regex("re.range", unit(first), last === 0xffff ? apply("String", '"\\u{2ffff}"') : unit(last));
}

const units = (set: CharacterSet): Term =>
  union(between(set, 0, 0xffff).map(([first, last]) => unitRange(first, last)));

const isBoundary = (element: AST.Element | undefined): boolean => element?.raw === "\\b";

const isGroup = (element: AST.Element | undefined): element is AST.Group | AST.CapturingGroup =>
  element?.type === "Group" || element?.type === "CapturingGroup";

const hasAnchor = (element: AST.Element | undefined, kind: "start" | "end"): boolean =>
  isAnchor(element, kind) ||
  (isGroup(element) && element.alternatives.some(({ elements }) => elements.some((it) => hasAnchor(it, kind))));

/** The texts in which a pattern finds a match. */
export class Language {
  readonly term: Term;
  /** False for boundaries and anchors inside the pattern, anchors with `m`, and pairs of code units with `u`. */
  isExact = true;
  /** False if each character of a text that matches is certain to be one code unit. */
  allowsPairs = false;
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
    if (openLeft && isBoundary(elements[0]) && this.#hasWordAt(elements[1], 0)) {
      const before = union([EMPTY, regex("re.++", this.#anything(), this.#nonWord())]);
      return regex("re.++", before, this.#sequence(elements.slice(1), false, openRight));
    }
    if (openRight && isBoundary(elements.at(-1)) && this.#hasWordAt(elements.at(-2), -1)) {
      const after = union([EMPTY, regex("re.++", this.#nonWord(), this.#anything())]);
      return regex("re.++", this.#sequence(elements.slice(0, -1), openLeft, false), after);
    }
    const closesLeft = openLeft && hasAnchor(elements[0], "start");
    const closesRight = openRight && hasAnchor(elements.at(-1), "end");
    if ((closesLeft || closesRight) && this.#flags.includes("m")) this.isExact = false;
    const parts = elements.map((element, at) =>
      this.#element(element, closesLeft && at === 0, closesRight && at === elements.length - 1),
    );
    const padding = (isNeeded: boolean): Term[] => (isNeeded ? [this.#anything()] : []);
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

  #anything(): Term {
    this.allowsPairs = true;
    return regex("re.all");
  }

  #nonWord(): Term {
    return units(charactersMatching("\\W", this.#flags));
  }

  /** Whether all that the element matches starts (0) or ends (-1) with a word character. */
  #hasWordAt(element: AST.Element | undefined, end: 0 | -1): boolean {
    if (isGroup(element)) return element.alternatives.every(({ elements }) => this.#hasWordAt(elements.at(end), end));
    if (!element || element.type === "Assertion" || element.type === "Backreference") return false;
    if (element.type === "Quantifier") return element.min > 0 && this.#hasWordAt(element.element, end);
    const others = charactersMatching("\\W", this.#flags);
    return charactersOf(element, this.#flags).every(([first, last]) => between(others, first, last).length === 0);
  }

  #atom(atom: Atom): Term {
    const set = charactersOf(atom, this.#flags);
    const touchesPairs = between(set, 0xd800, 0xdfff).length + between(set, 0x10000, 0x10ffff).length > 0;
    this.allowsPairs ||= touchesPairs;
    if (touchesPairs && this.#flags.includes("u")) this.isExact = false;
    return units(set);
  }
}

/** A short text that the pattern is likely to match. `choose` gives a position among so many choices. */
export function specimenOf(pattern: Pattern, choose = (_count: number): number => 0): string {
  const spell = (part: AST.Pattern | AST.Element): string => {
    if (part.type === "Assertion" || part.type === "Backreference") return "";
    if (part.type === "Quantifier") {
      const count = [part.min, part.min + 1, part.max < 300 ? part.max : part.min + 2][choose(3)] as number;
      return spell(part.element).repeat(Math.min(count, part.max));
    }
    if ("alternatives" in part)
      return part.alternatives[choose(part.alternatives.length)]?.elements.map(spell).join("") ?? "";
    const set = charactersOf(part, pattern.flags);
    const printable = [...between(set, 0x61, 0x7a), ...between(set, 0x30, 0x7e), ...between(set, 0x20, 0x2f)];
    const range = printable[choose(printable.length)] ?? set[0];
    return range ? String.fromCodePoint(range[0] + choose(range[1] - range[0] + 1)) : "";
  };
  return spell(parsePattern(pattern));
}
