import { z } from "zod";
import {
  ajv,
  between,
  cel,
  example,
  fromState,
  jsonLogic,
  parsed,
  pick,
  proposals,
  v,
  type Workload,
  withoutContracts,
  zod,
} from "./workload.ts";

const WORDS =
  "The council met on Tuesday to discuss plans for a new bridge over the river and heard from many residents".split(
    " ",
  );
const state = parsed({
  min_words: 50,
  max_words: 2000,
  banned_words: ["miracle", "guaranteed", "casino", "scam", "hoax"],
  categories: ["news", "opinion", "review"],
});

const BANNED = state.banned_words.join("|");

const prose = (words: number): string => Array.from({ length: words }, () => pick(WORDS)).join(" ");

function hasGoodLength(content: string): boolean {
  let words = 0;
  for (let at = 0, inWord = false; at < content.length; at++) {
    const isLetter = content.charCodeAt(at) > 32;
    if (isLetter && !inWord) words++;
    inWord = isLetter;
  }
  return words >= state.min_words && words <= state.max_words;
}

function isClean(text: string): boolean {
  const lower = text.toLowerCase();
  return !state.banned_words.some((word) => lower.includes(word));
}

const isGoodTitle = (title: string): boolean => title.trim() !== "" && isClean(title);
const isGoodContent = (content: string): boolean => hasGoodLength(content) && isClean(content);

export const moderation: Workload = {
  name: "moderation",
  policy: example("moderation"),
  untyped: withoutContracts(example("moderation")),
  fields: { title: "string", content: "string", category: "string", source: "string?" },
  state,
  proposals: proposals(
    256,
    () => ({
      title: prose(6),
      content: prose(between(80, 400)),
      category: pick(state.categories),
      source: "City records",
    }),
    [
      () => ({ title: " " }),
      () => ({ content: prose(20) }),
      ({ content }) => ({ content: `${content} It is a Miracle.` }),
      () => ({ category: "gossip" }),
      () => ({ category: "news", source: "" }),
    ],
  ),
  handWritten: (p) =>
    isGoodTitle(p.title) &&
    isGoodContent(p.content) &&
    state.categories.includes(p.category) &&
    (p.category !== "news" || !!p.source),
  peers: () => ({
    "json-logic-engine": jsonLogic(
      [
        { "!!": { trim: [v("p.title")] } },
        { pipe: [{ words: [v("p.content")] }, { "<=": [state.min_words, v(""), state.max_words] }] },
        ...["p.title", "p.content"].map((text) => ({ "!": { test: [BANNED, { lower: [v(text)] }] } })),
        { in: [v("p.category"), v("s.categories")] },
        { or: [{ "!=": [v("p.category"), "news"] }, { "!!": v("p.source") }] },
      ],
      state,
    ),
    zod: zod(
      z
        .strictObject({
          title: z.string().refine(isGoodTitle),
          content: z.string().refine(isGoodContent),
          category: z.enum(state.categories),
          source: z.string().optional(),
        })
        .refine((p) => p.category !== "news" || !!p.source),
    ),
    Ajv: ajv(
      {
        required: ["title", "content", "category"],
        properties: {
          title: { type: "string" },
          content: { type: "string" },
          source: { type: "string" },
          category: { enum: fromState("categories") },
        },
        anyOf: [
          { properties: { category: { not: { const: "news" } } } },
          { required: ["source"], properties: { source: { not: { const: "" } } } },
        ],
      },
      state,
      (p) => isGoodTitle(p.title) && isGoodContent(p.content),
    ),
    "cel-js": cel(
      [
        `p.title.trim() != "" && cel.bind(n, words(p.content), s.min_words <= n && n <= s.max_words)`,
        `!p.title.lowerAscii().matches("${BANNED}") && !p.content.lowerAscii().matches("${BANNED}")`,
        `p.category in s.categories && (p.category != "news" || p.source != "")`,
      ],
      state,
    ),
  }),
};
