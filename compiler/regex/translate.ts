import { type AST, visitRegExpAST } from "@eslint-community/regexpp";
import { SURROGATE_SHIFT, type Translation, wrapLineBreak } from "../../runtime/values/re2.ts";
import { between, type CharacterSet, charactersOf, includes } from "./characters.ts";

/** RE2 refuses a count above this, and nested counts whose product is. */
const MAX_COUNT = 1000;
const LINE_BREAKS = [..."\n\r\u2028\u2029"];
const LAST = 0x10ffff;

type Rewrites = Omit<Translation, "source">;

interface Piece {
  readonly text: string;
  /** The largest product of nested counts in it. */
  readonly count: number;
}

function literal(code: number): string {
  const character = String.fromCodePoint(code);
  return /\w/.test(character) ? character : `\\x{${code.toString(16)}}`;
}

function characterClass(set: CharacterSet): string {
  const ranges = set.map(([first, last]) => (first === last ? literal(first) : `${literal(first)}-${literal(last)}`));
  return set.length > 0 ? `[${ranges.join("")}]` : `[^${literal(0)}-${literal(LAST)}]`;
}

function oneOf(characters: CharacterSet, rewrites: Rewrites): string {
  let set = characters;
  if (rewrites.codeUnits) {
    const moved = between(set, 0xd800, 0xdfff).map(([a, b]) => [a + SURROGATE_SHIFT, b + SURROGATE_SHIFT] as const);
    set = [...between(set, 0, 0xd7ff), ...between(set, 0xe000, 0xffff), ...moved];
  }
  if (!rewrites.lineBreaks) return characterClass(set);
  const breaks = LINE_BREAKS.filter((character) => includes(set, character.charCodeAt(0))).map((character) =>
    [...wrapLineBreak(character)].map((part) => literal(part.charCodeAt(0))).join(""),
  );
  const others = [
    ...between(set, 0, 9),
    ...between(set, 11, 12),
    ...between(set, 14, 0x2027),
    ...between(set, 0x202a, LAST),
  ];
  return `(?:${[characterClass(others), ...breaks].join("|")})`;
}

function assertion(node: AST.Assertion, rewrites: Rewrites): string {
  if (node.kind === "word") return node.raw;
  return rewrites.lineBreaks ? `(?m:${node.raw})` : node.raw;
}

/** Splits a count that is too large for RE2 into several in a row. */
function repeat({ min, max }: AST.Quantifier, body: Piece): Piece {
  const group = `(?:${body.text})`;
  const unbounded = max === Number.POSITIVE_INFINITY;
  if (unbounded && min <= 1) return { text: group + (min ? "+" : "*"), count: body.count };
  const total = unbounded ? min : max;
  const chunk = Math.floor(MAX_COUNT / body.count);
  let text = "";
  for (let done = 0; done < total; done += chunk) {
    const most = Math.min(chunk, total - done);
    text += `${group}{${Math.max(0, Math.min(most, min - done))},${most}}`;
  }
  return { text: unbounded ? `${text}${group}*` : text, count: body.count * Math.max(1, Math.min(chunk, total)) };
}

function write(node: AST.Pattern | AST.Element, flags: string, rewrites: Rewrites): Piece {
  if (node.type === "Quantifier") return repeat(node, write(node.element, flags, rewrites));
  if (node.type === "Assertion") return { text: assertion(node, rewrites), count: 1 };
  if (node.type === "Backreference") throw new Error("RE2 has no back-references");
  if (!("alternatives" in node)) return { text: oneOf(charactersOf(node, flags), rewrites), count: 1 };
  const options = node.alternatives.map(({ elements }) => elements.map((element) => write(element, flags, rewrites)));
  return {
    text: `(?:${options.map((pieces) => pieces.map(({ text }) => text).join("")).join("|")})`,
    count: Math.max(1, ...options.flat().map(({ count }) => count)),
  };
}

/** Spells out every set of characters, because RE2's `\s`, `.` and case folding are not JavaScript's. */
export function translate(pattern: AST.Pattern, flags: string): Translation {
  const kinds = new Set<AST.Assertion["kind"]>();
  visitRegExpAST(pattern, { onAssertionEnter: ({ kind }) => kinds.add(kind) });
  const rewrites: Rewrites = {
    ...(!flags.includes("u") && { codeUnits: true }),
    ...(flags.includes("m") && (kinds.has("start") || kinds.has("end")) && { lineBreaks: true }),
    ...(flags.includes("i") && flags.includes("u") && kinds.has("word") && { foldedWords: true }),
  };
  // Skipping whole characters from the start keeps a match from beginning inside a wrapped line break.
  const skip = rewrites.lineBreaks ? `^${oneOf([[0, LAST]], rewrites)}*` : "";
  return { source: skip + write(pattern, flags, rewrites).text, ...rewrites };
}
