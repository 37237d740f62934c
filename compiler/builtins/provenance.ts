import { BOOL, listOf, STRING } from "../shapes.ts";
import { type Builtins, text } from "./entry.ts";

/** For asking where a value came from. */
export const PROVENANCE = {
  mentions: {
    form: "method",
    params: [text("text"), { name: "value", kinds: ["string", "number"] }],
    result: BOOL,
    doc: "Whether the text has the value as whole words, and not inside a longer word, number, address or path.",
    code: "mentions",
    fallible: true,
  },
  links: {
    form: "method",
    params: [text("text")],
    result: listOf(STRING),
    doc: "The URLs and bare host names that a mail or chat client would make clickable, as they are written.",
    code: "links",
  },
} as const satisfies Builtins;
