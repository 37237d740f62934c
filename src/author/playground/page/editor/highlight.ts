import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { KEYWORDS } from "../../keywords.ts";

interface Context {
  readonly keywords: readonly string[];
  isInBackticks: boolean;
  /** The token before. */
  last: string;
}

const DECLARES = /^(function|rule|ruleset|contract|agent|commands|fn|type|tool)$/;
const TYPES = /^(string|number|int|bool|[A-Z]\w*[a-z]\w*)$/;
const STRING = /^"(?:[^"\\]|\\.)*"?/;
const CONSTANT = /^(?:-?\d[\w.]*|(?:true|false|null)\b)/;
const REGEX = /^\/(?:[^/\\[]|\\.|\[(?:[^\]\\]|\\.)*\])+\/\w*/;

const JAVASCRIPT_KEYWORDS =
  "break case catch const continue else export finally for from function if import in instanceof let new of return switch throw try typeof while".split(
    " ",
  );

const MAX_COLOURED_LINE = 1500;

/** Chromium can take minutes to type over a line that has thousands of coloured parts. */
const skipsLongLine = (stream: StringStream): boolean =>
  stream.string.length > MAX_COLOURED_LINE && Boolean(stream.match(/^.+/s));

function wordStyle(word: string, stream: StringStream, { last, keywords }: Context): string | null {
  const plain = stream.peek() === "(" ? "variableName.function" : null;
  if (last === "." || stream.match(/^\??:/, false)) return plain;
  if (DECLARES.test(last)) return "variableName.definition";
  if (keywords.includes(word)) return "keyword";
  return TYPES.test(word) ? "typeName" : plain;
}

function tokenStyle(stream: StringStream, context: Context): string | null {
  if (context.isInBackticks || stream.eat("`")) {
    stream.match(/^[^`]*/);
    context.isInBackticks = !stream.eat("`");
    return "string";
  }
  if (stream.match(/^(\/\/.*|\/\*.*?\*\/)/)) return "comment";
  if (stream.match(STRING)) return "string";
  if (/^(matches|redact|[=(,])$/.test(context.last) && stream.match(REGEX)) return "string";
  if (stream.match(CONSTANT)) return "number";
  if (stream.match(/^@\w*/)) return "typeName";
  if (stream.match(/^\w+/)) return wordStyle(stream.current(), stream, context);
  stream.next();
  return null;
}

const languageWith = (keywords: readonly string[]): StreamLanguage<Context> =>
  StreamLanguage.define<Context>({
    startState: () => ({ keywords, isInBackticks: false, last: "" }),
    token(stream, context) {
      if (skipsLongLine(stream) || stream.eatSpace()) return null;
      const style = tokenStyle(stream, context);
      context.last = stream.current();
      return style;
    },
    languageData: { commentTokens: { line: "//" }, closeBrackets: { brackets: ["(", "[", "{", '"', "`"] } },
  });

export const shieldLanguage = languageWith(KEYWORDS);

/** Generated code has the same kinds of token, and a real parser for it would add 45 KB to the page. */
export const generatedCode = languageWith(JAVASCRIPT_KEYWORDS);

/** A parser would give up on a model's reply, which is often not quite JSON. */
export const looseJson = StreamLanguage.define({
  token(stream) {
    if (skipsLongLine(stream)) return null;
    if (stream.match(STRING)) return stream.match(/^\s*:/, false) ? "variableName.function" : "string";
    if (stream.match(CONSTANT)) return "number";
    if (!stream.match(/^\w+/)) stream.next();
    return null;
  },
});

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.keyword, color: "var(--keyword)" },
    { tag: tags.string, color: "var(--string)" },
    { tag: tags.number, color: "var(--number)" },
    { tag: tags.comment, color: "var(--muted)" },
    { tag: tags.typeName, color: "var(--type)" },
    { tag: tags.function(tags.variableName), color: "var(--function)" },
    { tag: tags.definition(tags.variableName), fontWeight: "600" },
  ]),
);
