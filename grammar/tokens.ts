import { createToken, type IToken, Lexer, type TokenType } from "chevrotain";

const category = (name: string, label: string, categories: TokenType[] = []): TokenType =>
  createToken({ name, label, categories, pattern: Lexer.NA });

/** Anything that may name a field. */
export const Word = category("Word", "a name");
/** Anything that may name a variable or a declaration: every word but the reserved ones. */
export const Identifier = category("Identifier", "a name", [Word]);
export const Infix = category("Infix", "an operator");
export const Constant = category("Constant", "a literal");

function words<const Text extends string>(texts: Text[], categories: TokenType[]): Record<Text, TokenType> {
  const entries = texts.map((text) => [text, category(text, `\`${text}\``, categories)]);
  return Object.fromEntries(entries);
}

export const Keyword = {
  ...words(["and", "or", "in"], [Word, Infix]),
  ...words(["true", "false", "null"], [Word, Constant]),
  ...words(["not", "is", "matches", "for", "when", "require", "else", "let", "rule", "expect"], [Word]),
  ...words(["import", "as", "from", "const", "fn", "extern", "type", "map", "contract", "test"], [Identifier]),
  ...words(["ruleset", "gate", "include", "allow", "confirm", "deny", "warn"], [Identifier]),
  ...words(["commands", "extends", "because", "risk", "disable", "mode", "default", "program"], [Identifier]),
  ...words(["agent", "tool", "marks", "after", "fails", "trusts", "redact"], [Identifier]),
};

function signs<const Text extends string>(texts: Text[], categories: TokenType[] = []): Record<Text, TokenType> {
  const entries = texts.map((text) => [
    text,
    createToken({ name: text, label: `\`${text}\``, pattern: text, categories }),
  ]);
  return Object.fromEntries(entries);
}

/** Longer signs come before those that they start with. */
export const Sign = {
  ...signs(["==", "!=", "<=", ">=", "??", "<", ">", "+", "-", "*", "/", "%"], [Infix]),
  ...signs(["...", "=>", "{", "}", "(", ")", "[", "]", ",", ":", ".", "=", "?", "|", "@"]),
};

export const PlainWord = createToken({ name: "PlainWord", pattern: /[A-Za-z_]\w*/, categories: [Identifier] });

/** Takes any suffix, so that `5mg` is one bad number and not two tokens. */
export const NumberLiteral = createToken({
  name: "Number",
  label: "a number",
  pattern: /\d[\d_]*(?:\.\d[\d_]*)?(?:[eE][+-]?\d+)?\w*/,
  categories: [Constant],
});

/** The closing quote is optional here, so that its absence gets an error of its own. */
export const StringLiteral = createToken({
  name: "String",
  label: "a string",
  pattern: /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|`[^`]*`?/,
  start_chars_hint: ['"', "`"],
  line_breaks: true,
  categories: [Constant],
});

/** Like a string, it runs to the end of the line if it is never closed. */
const REGEX = /\/((?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)+)(\/\w*)?/y;

/** No division can follow these. */
const BEFORE_REGEX = new Set<string | undefined>(["matches", "=", "(", ","]);

/** An operand follows these, so a `redact` after one is a variable. */
const BEFORE_OPERAND = /^(?:[-+*/%<>=(,.:?[]|[=!<>]=|\?\?|=>|\.\.\.|and|or|not|in|when|require|trusts)$/;

/** Whether the last token is the `redact` of an `after { … }`. */
function endsInRedact(before: readonly IToken[]): boolean {
  if (before.at(-1)?.image !== "redact" || BEFORE_OPERAND.test(before.at(-2)?.image ?? "")) return false;
  let depth = 0;
  const opener = before.findLastIndex(({ image }) => {
    if (image === "}") depth++;
    return image === "{" && depth-- === 0;
  });
  return before[opener - 1]?.image === "after";
}

const startsRegex = (before: readonly IToken[]): boolean =>
  endsInRedact(before) || (BEFORE_REGEX.has(before.at(-1)?.image) && before.at(-2)?.image !== ".");

export const RegexLiteral = createToken({
  name: "Regex",
  label: "a pattern such as `/^[a-z]+$/`",
  pattern: (text, offset, before) => {
    REGEX.lastIndex = offset;
    const match = startsRegex(before) ? REGEX.exec(text) : null;
    return match && Object.assign([match[0]] as [string], { payload: { source: match[1], ending: match[2] } });
  },
  start_chars_hint: ["/"],
  line_breaks: false,
});

const Space = createToken({ name: "Space", pattern: /[ \t\n\u00a0]+/, group: Lexer.SKIPPED });
const Comment = createToken({ name: "Comment", pattern: /\/\/[^\n]*/, group: "comments", line_breaks: false });

/** Habits from other languages, read whole so that the error can say what to write instead. */
const Foreign = createToken({ name: "Foreign", pattern: /===|!==|&&|\|\||\?\.|\/\*/ });

/** Whatever starts no other token. The hint keeps Chevrotain's look-up by first character, which has coarse buckets past 255. */
const Stray = createToken({
  name: "Stray",
  pattern: /[\u00a1-\uffff]+|./s,
  start_chars_hint: Array.from({ length: 768 }, (_, index) => (index < 256 ? index : (index - 256) * 128 + 127)),
  line_breaks: true,
});

/** In the order in which the lexer tries them. */
export const TOKEN_TYPES: TokenType[] = [
  Space,
  Comment,
  RegexLiteral,
  Foreign,
  PlainWord,
  NumberLiteral,
  StringLiteral,
  ...Object.values(Sign),
  Stray,
  ...Object.values(Keyword),
  Word,
  Identifier,
  Infix,
  Constant,
];
