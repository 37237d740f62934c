import { createTokenInstance, type IToken, Lexer, type TokenType } from "chevrotain";
import { Invalid, Keyword, PlainWord, TOKEN_TYPES } from "./tokens.ts";

export interface Lexed {
  readonly tokens: IToken[];
  readonly comments: readonly IToken[];
}

const KEYWORDS: ReadonlyMap<string, TokenType> = new Map(Object.entries(Keyword));
let lexer: Lexer | undefined;

export const endOf = (token: IToken): number => token.startOffset + token.image.length;

/** Never fails: what cannot be read becomes an `Invalid` token. `base` is the offset of `text` in its file. */
export function tokenize(text: string, base = 0): Lexed {
  lexer ??= new Lexer(TOKEN_TYPES, { positionTracking: "onlyOffset", skipValidations: true });
  const { tokens, groups, errors } = lexer.tokenize(text);
  for (const { offset, length } of errors) {
    tokens.push(createTokenInstance(Invalid, text.slice(offset, offset + length), offset, 0, 0, 0, 0, 0));
  }
  if (errors.length > 0) tokens.sort((a, b) => a.startOffset - b.startOffset);
  for (const token of tokens) {
    token.startOffset += base;
    // One look-up per word is much quicker than one pattern per keyword.
    const keyword = token.tokenType === PlainWord ? KEYWORDS.get(token.image) : undefined;
    if (keyword) {
      token.tokenType = keyword;
      token.tokenTypeIdx = keyword.tokenTypeIdx as number;
    }
  }
  return { tokens, comments: groups.comments ?? [] };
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
