import { type IToken, Lexer, type TokenType } from "chevrotain";
import { Keyword, PlainWord, Sign, TOKEN_TYPES } from "./tokens.ts";

interface Lexed {
  readonly tokens: IToken[];
  readonly comments: readonly IToken[];
}

const KEYWORDS: ReadonlyMap<string, TokenType> = new Map(Object.entries(Keyword));
let lexer: Lexer | undefined;

export const endOf = (token: IToken): number => token.startOffset + token.image.length;

/** Never fails: a stray character is a token too, which the parser reports. `base` is the offset of `text` in its file. */
export function tokenize(text: string, base = 0): Lexed {
  lexer ??= new Lexer(TOKEN_TYPES, { positionTracking: "onlyOffset", skipValidations: true });
  const { tokens, groups } = lexer.tokenize(text);
  for (const token of tokens) {
    token.startOffset += base;
    // One look-up per word is much quicker than one pattern per keyword.
    const keyword = token.tokenType === PlainWord ? KEYWORDS.get(token.image) : undefined;
    if (keyword) retype(token, keyword);
  }
  return { tokens, comments: groups.comments ?? [] };
}

function retype(token: IToken, type: TokenType): void {
  token.tokenType = type;
  token.tokenTypeIdx = type.tokenTypeIdx as number;
}

/** In `map<int>= {}` the type ends inside a `>=`. If the token is one, this takes its `>` and leaves it as `=`. */
export function takeAngle(token: IToken): boolean {
  if (token.image !== ">=") return false;
  token.image = "=";
  token.startOffset++;
  retype(token, Sign["="]);
  return true;
}

/** Whether only white space stands before the offset on its line. */
export function startsLine(text: string, offset: number): boolean {
  let at = offset - 1;
  while (text[at] === " " || text[at] === "\t") at--;
  return at < 0 || text[at] === "\n";
}

/** The text of each run of `///` lines, by the offset of the token that it documents. */
export function docComments(text: string, { tokens, comments }: Lexed): Map<number, string> {
  const docs = new Map<number, string>();
  let next = 0;
  for (const { image, startOffset } of comments) {
    if (!/^\/\/\/(?!\/)/.test(image) || !startsLine(text, startOffset)) continue;
    while ((tokens[next]?.startOffset ?? Infinity) < startOffset) next++;
    const target = tokens[next]?.startOffset ?? text.length;
    const line = image.replace(/^\/\/\/ ?/, "").trimEnd();
    docs.set(target, docs.has(target) ? `${docs.get(target)}\n${line}` : line);
  }
  return docs;
}
