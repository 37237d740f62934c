import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { KEYWORDS } from "../../keywords.ts";

interface Context {
  isInBackticks: boolean;
  /** The token before. */
  last: string;
}

const DECLARES = /^(rule|ruleset|contract|agent|commands|fn|type|tool)$/;
const TYPES = /^(string|number|int|bool|[A-Z]\w*[a-z]\w*)$/;
const STRING = /^"(?:[^"\\]|\\.)*"?/;
const CONSTANT = /^(?:-?\d[\w.]*|(?:true|false|null)\b)/;
const REGEX = /^\/(?:[^/\\[]|\\.|\[(?:[^\]\\]|\\.)*\])+\/\w*/;

function wordStyle(word: string, stream: StringStream, last: string): string | null {
  if (last === "." || stream.match(/^\??:/, false)) return stream.peek() === "(" ? "variableName.function" : null;
  if (DECLARES.test(last)) return "variableName.definition";
  if (KEYWORDS.includes(word)) return "keyword";
  if (TYPES.test(word)) return "typeName";
  return stream.peek() === "(" ? "variableName.function" : null;
}

function shieldStyle(stream: StringStream, context: Context): string | null {
  if (context.isInBackticks || stream.eat("`")) {
    stream.match(/^[^`]*/);
    context.isInBackticks = !stream.eat("`");
    return "string";
  }
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(STRING)) return "string";
  if (/^(matches|redact|[=(,])$/.test(context.last) && stream.match(REGEX)) return "string";
  if (stream.match(CONSTANT)) return "number";
  if (stream.match(/^@\w*/)) return "typeName";
  if (stream.match(/^\w+/)) return wordStyle(stream.current(), stream, context.last);
  stream.next();
  return null;
}

export const shieldLanguage = StreamLanguage.define<Context>({
  startState: () => ({ isInBackticks: false, last: "" }),
  token(stream, context) {
    if (stream.eatSpace()) return null;
    const style = shieldStyle(stream, context);
    context.last = stream.current();
    return style;
  },
  languageData: { commentTokens: { line: "//" }, closeBrackets: { brackets: ["(", "[", "{", '"', "`"] } },
});

/** A parser would give up on a model's reply, which is often not quite JSON. */
export const looseJson = StreamLanguage.define({
  token(stream) {
    if (stream.match(STRING)) return stream.match(/^\s*:/, false) ? "variableName.function" : "string";
    if (stream.match(CONSTANT)) return "number";
    if (!stream.match(/^\w+/)) stream.next();
    return null;
  },
});

export const colours = syntaxHighlighting(
  HighlightStyle.define([
    { tag: tags.keyword, color: "var(--keyword)" },
    { tag: [tags.string, tags.regexp], color: "var(--string)" },
    { tag: [tags.number, tags.bool, tags.null], color: "var(--number)" },
    { tag: tags.comment, color: "var(--muted)" },
    { tag: tags.typeName, color: "var(--type)" },
    { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: "var(--function)" },
    { tag: tags.definition(tags.variableName), fontWeight: "600" },
  ]),
);
