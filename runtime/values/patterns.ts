import type { RE2JS } from "re2js";
import { Fault } from "../fault.ts";
import { memoize } from "./memoize.ts";
import re2js from "./re2js.lazy.ts";

/** These bound the time to compile a pattern, and the work at each character of the text. */
const MAX_LENGTH = 2000;
const MAX_SIZE = 20_000;

/** A compiled pattern grows as it is used. */
const MAX_KEPT = 256;

const compiled = /* @__PURE__ */ memoize((source): RE2JS | Fault => {
  if (source.length > MAX_LENGTH) return new Fault(`the pattern is longer than ${MAX_LENGTH} characters`);
  try {
    const pattern = re2js().RE2JS.compile(source);
    return pattern.programSize() <= MAX_SIZE
      ? pattern
      : new Fault("the pattern is too large once its repetitions are written out");
  } catch {
    // The engine's own words would quote the pattern, which may come from state.
    return new Fault("not a pattern in RE2's syntax, which has no look-around and no back-references");
  }
}, MAX_KEPT);

/** For a pattern that is known only when the rule runs. */
export function matchesPattern(text: string, source: string): boolean | Fault {
  const pattern = compiled(source);
  return pattern instanceof Fault ? pattern : pattern.test(text);
}
