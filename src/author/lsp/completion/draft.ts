// A file that is being typed rarely parses. The draft ends its declaration at the cursor, so that it does.
import type { IToken } from "chevrotain";
import { endOf, tokenize } from "../../../../grammar/lexer.ts";
import { splitMessage, unquote } from "../../../../grammar/literals.ts";
import { TOP_LEVEL_ONLY } from "../../../../grammar/parser/base.ts";
import { StringLiteral } from "../../../../grammar/tokens.ts";

/** Stands for the word that is being typed, which may be empty or look like a keyword. */
const PLACEHOLDER = "_typing_";

const CLOSERS = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
  ["?", ": null"],
]);

/** No bracket is open before one of these, so one that seems to be is an earlier slip. */
const STATEMENT_WORDS = new Set(["rule", "require", "when", "let", "expect"]);

const DECLARATION = `^(?:${[...TOP_LEVEL_ONLY, "program"].join("|")})\\b(?!\\s*[?:])`;

export interface Draft {
  readonly text: string;
  /** Where the word that is being typed starts. */
  readonly start: number;
  /** The token before that word. */
  readonly previous?: string;
  /** The word is text in a string, and not in a hole of a message. */
  readonly quoted: boolean;
}

/** Absent where no word can start: in a comment, in a number, or against a closing quote. */
export function draftAt(text: string, offset: number): Draft | undefined {
  let start = offset;
  while (/\w/.test(text.charAt(start - 1))) start--;
  const before = text.slice(0, start) + PLACEHOLDER;
  const from = [...before.matchAll(new RegExp(DECLARATION, "gm"))].at(-1)?.index ?? 0;
  const { tokens } = tokenize(before.slice(from), from);
  const last = tokens.at(-1);
  if (!last || endOf(last) < before.length) return undefined;

  const isInLiteral = /^\d/.test(text.slice(start, offset)) || /["`]/.test(text.charAt(start - 1));
  if (isInLiteral && last.image === PLACEHOLDER) return undefined;

  const quote = last.tokenType === StringLiteral ? last.image.charAt(0) : "";
  const hole = quote ? openHole(last) : [];
  const after = text.slice(offset);
  const next = after.search(new RegExp(`(?<=\\n)${DECLARATION}`, "m"));
  const ending = `${closers(hole)}${quote}${closers(tokens)}\n${next < 0 ? "" : after.slice(next)}`;
  // What an import offers depends on the path that follows.
  const isImport = tokens[0]?.image === "import" && closers(tokens) === "}";
  const quoted = quote !== "" && hole.length === 0;
  return {
    text: before + (isImport ? after : ending),
    start: quoted ? last.startOffset + 1 : start,
    previous: (quote ? hole : tokens).at(-2)?.image,
    quoted,
  };
}

/** The tokens of the `{…` that an unfinished message ends in. */
function openHole({ image }: IToken): IToken[] {
  const quoted = unquote(image, { file: "", start: 0, end: image.length }, () => {});
  let tokens: IToken[] = [];
  splitMessage(quoted, ({ kind, span }) => {
    if (kind === "unclosed") tokens = tokenize(image.slice(span.start)).tokens;
  });
  return tokens;
}

/** The text that closes whatever the tokens leave open. */
function closers(tokens: readonly IToken[]): string {
  const open: string[] = [];
  for (const [index, { image }] of tokens.entries()) {
    const startsStatement = STATEMENT_WORDS.has(image) && tokens[index - 1]?.image !== ".";
    if (image === "}" || startsStatement) open.length = open.lastIndexOf("}") + 1;
    const closer = CLOSERS.get(image);
    if (closer) open.push(closer);
    else if (open.at(-1)?.charAt(0) === image) open.pop();
  }
  return open.reverse().join("");
}
