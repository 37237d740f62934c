import { alternatives } from "../../contract/describe.ts";
import type { Schema } from "../../contract/types.ts";
import type { Field, Shape } from "../../shape.ts";
import { hasMeantBackslash } from "./backslashes.ts";

const STRING = '"[^"\\\\\\n]*(?:\\\\.[^"\\\\\\n]*)*"';
/** Its numerals are too short to lose a digit. */
const SCALAR = /* @__PURE__ */ "(?:[\\d.-]{1,15}|true|false|null|".concat(STRING, ")");
const SPACE = "[ \\n\\t\\r]*";
/** This bounds the pattern of a recursive contract, and keeps it within the limit on depth. */
const MAX_PARTS = 200;
/** Matching keeps a note for each item, in case it must go back. */
const MAX_LENGTH = 200_000;

/**
 * A sticky pattern for JSON that has its keys in the contract's order, as models mostly write it. Such text repeats no
 * key, so `JSON.parse` loses nothing of it; and matching costs less than finding that out afterwards.
 */
export function layoutOf(schema: Schema): RegExp {
  let parts = 0;
  const patternOf = (shape: Shape): string => {
    const options = alternatives(schema, shape);
    const container = options.find((it) => it.kind === "list" || it.kind === "object");
    if (++parts > MAX_PARTS || !container) return options.every(({ kind }) => kind === "string") ? STRING : SCALAR;
    const pattern = container.kind === "list" ? listOf(patternOf(container.item)) : objectOf(container.fields);
    return options.length > 1 ? `(?:${pattern}|null)` : pattern;
  };
  const listOf = (item: string): string => `\\[${SPACE}(?:${item}(?:,${SPACE}(?![\\s\\]])|${SPACE}(?=])))*]`;
  const objectOf = (fields: readonly Field[]): string => {
    const members = fields
      .filter(({ name }) => /^[\w -]+$/.test(name))
      .map((field, index) => {
        const end = isNeeded(fields[index + 1]) ? `,${SPACE}` : `(?:,${SPACE}(?=")|${SPACE}(?=}))`;
        const member = `"${field.name}": ?${patternOf(field.shape)}${end}`;
        return isNeeded(field) ? member : `(?:${member})?`;
      });
    return `\\{${SPACE}${members.join("")}}`;
  };
  return new RegExp(patternOf(schema.root), "y");
}

const isNeeded = (field?: Field): boolean => field !== undefined && !field.optional && field.default === undefined;

/** The value that is laid out so at a position, if one is. It ends at the pattern's `lastIndex`. */
export function readLaidOut(layout: RegExp | undefined, text: string, at: number): unknown {
  if (!layout || text.length > MAX_LENGTH) return undefined;
  layout.lastIndex = at;
  if (!layout.test(text)) return undefined;
  const end = layout.lastIndex;
  const json = end - at === text.length ? text : text.slice(at, end);
  try {
    return hasMeantBackslash(json) ? undefined : JSON.parse(json);
  } catch {
    return undefined;
  }
}
