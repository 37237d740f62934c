import type { Kind } from "../../runtime/json.ts";
import { clip } from "../../runtime/values/show.ts";

const MOST_LISTED = 8;
const LONGEST_QUOTED = 60;

/** Policy text inside a message. */
export const quote = (text: string): string => `\`${clip(text, LONGEST_QUOTED)}\``;

/** "a, b or c" */
export function series(items: readonly string[], conjunction: "and" | "or"): string {
  const cut = items.length > MOST_LISTED;
  const head = items.slice(0, cut ? MOST_LISTED - 1 : -1);
  const last = cut ? `${items.length - head.length} more` : (items.at(-1) ?? "");
  return head.length > 0 ? `${head.join(", ")} ${conjunction} ${last}` : last;
}

const KIND_NOUNS: Readonly<Record<Kind | "any", string>> = {
  string: "a string",
  number: "a number",
  bool: "a bool",
  null: "null",
  list: "a list",
  object: "an object",
  any: "any value",
};

export const describeKinds = (kinds: readonly (Kind | "any")[]): string =>
  series(
    kinds.map((kind) => KIND_NOUNS[kind]),
    "or",
  );
