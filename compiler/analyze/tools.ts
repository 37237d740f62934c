import { fits } from "../../runtime/agent/patterns.ts";
import { type Agent, overlap } from "../ir/agent.ts";

/** The tools to which the same blocks apply, in both versions of an agent. */
export interface Tool {
  /** A tool's name, the patterns that these tools fit, or `UNLISTED`. */
  readonly name: string;
  /** The names and patterns, of either version, that they fit. */
  readonly patterns: readonly string[];
  /** The name of one of them. */
  readonly specimen: string;
  readonly isExact: boolean;
}

const UNLISTED = "(any other)";

/** Patterns that all overlap make twice as many groups with each one more. */
const MAX_GROUPS = 500;

/** A name that fits all the patterns, which overlap. */
function specimenOf(patterns: readonly string[]): string {
  const pieces = patterns.map((pattern) => pattern.split("*"));
  const longest = (at: number): string =>
    pieces.map((parts) => parts.at(at) as string).reduce((a, b) => (b.length > a.length ? b : a), "");
  return [longest(0), ...pieces.flatMap((parts) => parts.slice(1, -1)), longest(-1)].join("x");
}

/** Every tool is in one of these. Undefined if they are too many. */
export function toolsOf(...agents: readonly Agent[]): Tool[] | undefined {
  const all = [...new Set(agents.flatMap(({ blocks }) => blocks.flatMap(({ tools = [] }) => tools)))];
  const wild = all.filter((pattern) => pattern.includes("*"));
  const named = all
    .filter((name) => !wild.includes(name))
    .map((name) => ({ name, patterns: all.filter((it) => fits(name, it)), specimen: name, isExact: true }));

  const groups: string[][] = [[]];
  for (const pattern of wild) {
    groups.push(...groups.filter((group) => group.every((it) => overlap(it, pattern))).map((it) => [...it, pattern]));
    if (groups.length > MAX_GROUPS) return undefined;
  }
  // What fits `get_user_*` fits `get_*` too, and anything fits `*`.
  const isClosed = (group: readonly string[]): boolean =>
    wild.every((pattern) => group.includes(pattern) || !["*", ...group].some((it) => fits(it, pattern)));
  const open = groups.filter(isClosed).map((patterns) => {
    const narrowest = patterns.filter((it) => !patterns.some((other) => fits(other, it) && !fits(it, other)));
    let specimen = patterns.length > 0 ? specimenOf(patterns) : "other_tool";
    for (let tries = 0; all.includes(specimen) && tries < all.length; tries++)
      specimen = specimen.replace(/x|_/, "$&x");
    return { name: narrowest.join(" & ") || UNLISTED, patterns, specimen, isExact: false };
  });
  return [...named, ...open.slice(1), ...open.slice(0, 1)];
}
