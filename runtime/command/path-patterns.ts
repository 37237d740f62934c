import { memoize } from "../values/memoize.ts";
import { isGlob, mayExpandTo, memoizeList, Names } from "./glob.ts";
import { isInside, Path, type Places } from "./paths.ts";
import { UNKNOWN } from "./unknown.ts";

/** `undefined` is `**`, any number of segments. */
type Step = Names | undefined;

interface PathPattern {
  readonly excludes: boolean;
  readonly anchor: "root" | "home" | "project" | "writable" | "anywhere";
  readonly steps: readonly Step[];
  /** How many of the steps are names. */
  readonly length: number;
  /** It names one place, or all that is below one. */
  readonly isPlace: boolean;
  /** The initials of its first and last name, which rule out most paths at once. */
  readonly first: number;
  readonly last: number;
}

const ROOT = /* @__PURE__ */ new Path("/");
const ANCHORS = /* @__PURE__ */ new Map<string, PathPattern["anchor"]>([
  ["", "root"],
  ["~", "home"],
  [".", "project"],
  ["$WRITABLE", "writable"],
  ["**", "anywhere"],
]);

/** A `|` before the start of a path parts whole patterns, as in `/etc/passwd|~/.ssh`. */
export function wholePatterns(text: string): string[] {
  const sign = text[0] === "!" ? "!" : "";
  const choices = text.slice(sign.length).split(/\|(?=\/|(?:~|\.|\*\*)(?:[/|]|$))/);
  // `secrets/` means the folder with what is in it.
  return choices.map((choice) => sign + (sign ? choice : choice.replace(/(?<=.)\/$/, "/**")));
}

/** Patterns repeat their segments. */
const stepOf = /* @__PURE__ */ memoize((step) => Names.parse(step));

function parsePattern(text: string): PathPattern {
  const [head = "", ...rest] = text.split("/");
  const excludes = head[0] === "!";
  const start = head.slice(excludes ? 1 : 0);
  const anchor = ANCHORS.get(start);
  const steps = (anchor && anchor !== "anywhere" ? rest : [start, ...rest])
    .filter((segment) => segment !== "" && segment !== ".")
    .map((segment) => (segment === "**" ? undefined : stepOf(segment)));
  const isPlace = anchor !== "anywhere" && anchor !== "writable" && !steps.slice(0, -1).includes(undefined);
  const initials = steps.flatMap((step) => step?.initials ?? []);
  const [first = 0, last = 0] = [initials[0], initials.at(-1)];
  return { excludes, anchor: anchor ?? "project", steps, length: initials.length, isPlace, first, last };
}

/** Those that include come first. */
export const parsePathPatterns = /* @__PURE__ */ memoizeList((texts) =>
  texts
    .flatMap(wholePatterns)
    .map(parsePattern)
    .sort((a, b) => Number(a.excludes) - Number(b.excludes)),
);

/** A glob on the line counts against a command if it could reach a path, and in its favour only if it must. */
function fitsSegment(pattern: PathPattern, step: Names, segment: string, globbed: boolean): boolean {
  if (!globbed || pattern.excludes) return step.has(segment);
  if (segment === "**") return false;
  if (step.has(segment)) return true;
  // `src/*` could be a file of any name, which is no reason to take it for each of them.
  if (pattern.steps[0] === undefined && /^[*?]/.test(segment)) return false;
  return isGlob(segment) && step.meets(segment);
}

/** Matches as `globMatches` does, with segments for characters. */
function fitsSteps(pattern: PathPattern, segments: readonly string[], start: number, globbed: boolean): boolean {
  const { steps } = pattern;
  let at = 0;
  let gap = -1;
  let resume = start;
  for (let index = start; index < segments.length; ) {
    const step = steps[at];
    if (!step && at < steps.length) {
      gap = at++;
      if (at === steps.length) return true;
      // After the last gap, only the end of the path can match.
      if (!steps.includes(undefined, at)) index = Math.max(index, segments.length - (steps.length - at));
      resume = index;
    } else if (step && fitsSegment(pattern, step, segments[index] as string, globbed)) {
      at++;
      index++;
    } else if (gap < 0) {
      return false;
    } else {
      at = gap + 1;
      index = ++resume;
    }
  }
  while (at < steps.length && !steps[at]) at++;
  return at === steps.length;
}

/** Whether a path, whose globs may expand to anything, starts with a folder's segments. */
export function mayStartWith(segments: readonly string[], folder: readonly string[]): boolean {
  for (let index = 0; index < folder.length; index++) {
    const name = folder[index] as string;
    if (segments[index] !== name && !mayExpandTo(segments[index] ?? "", name)) return false;
  }
  return true;
}

const baseOf = ({ anchor }: PathPattern, { home, project }: Places): Path =>
  anchor === "home" ? home : anchor === "project" ? project : ROOT;

/** Whether a path may be a folder above the one place that a pattern names. */
function mayHold(pattern: PathPattern, path: Path, places: Places): boolean {
  const { steps } = pattern;
  const base = baseOf(pattern, places).segments;
  if (path.text[0] === UNKNOWN || path.segments.length > base.length + pattern.length) return false;
  for (let index = 0; index < path.segments.length; index++) {
    const segment = path.segments[index] as string;
    const name = base[index];
    const fits =
      name === undefined
        ? fitsSegment(pattern, steps[index - base.length] as Names, segment, path.isGlob)
        : segment === name || (path.isGlob && mayExpandTo(segment, name));
    if (!fits) return false;
  }
  return true;
}

function fitsPattern(pattern: PathPattern, path: Path, places: Places): boolean {
  const { anchor, excludes, length, first, last } = pattern;
  if (length > 0 && !(first & path.initials && last & path.initials)) return false;
  if (path.text[0] === UNKNOWN && anchor !== "anywhere") return false;
  // Run from the home folder or above it, `!./**` would excuse everything.
  if (anchor === "project" && excludes && places.isEverywhere && length === 0) return false;
  if (anchor !== "writable") return fitsBelow(pattern, path, baseOf(pattern, places));
  for (const base of places.writable) if (fitsBelow(pattern, path, base)) return true;
  return false;
}

function fitsBelow(pattern: PathPattern, path: Path, base: Path): boolean {
  const globbed = path.isGlob;
  const { excludes, length, steps } = pattern;
  const start = base.segments.length;
  const depth = path.segments.length - start;
  if (depth < length || (depth > length && steps.length === length && !globbed)) return false;
  if (
    start > 0 &&
    !(globbed && !excludes ? mayStartWith(path.segments, base.segments) : isInside(path.text, base.text))
  )
    return false;
  if (!globbed || !path.text.endsWith("*")) return fitsSteps(pattern, path.segments, start, globbed);
  // Everything in a folder is as good as the folder.
  const folder = path.segments.slice(0, path.segments.findLastIndex((segment) => !/^\.?\*+$/.test(segment)) + 1);
  if (folder.length >= start && fitsSteps(pattern, folder, start, true)) return true;
  return !excludes && fitsSteps(pattern, path.segments, start, true);
}

/** `!/tmp/**` must not excuse a home folder or a project that happens to be in there. */
const isPersonal = (exception: PathPattern, { text }: Path, places: Places): boolean =>
  isInside(places.home.text, text) ||
  isInside(places.project.text, text) ||
  (isInside(text, places.home.text) && fitsPattern(exception, places.home, places));

/**
 * Whether a path may fit one of the patterns, and surely fits none of those that start with `!`. `withContents` is
 * for a deletion, which takes with it all that is below.
 */
export function fitsPathPatterns(
  path: Path,
  patterns: readonly PathPattern[],
  places: Places,
  withContents: boolean,
): boolean {
  let fits = false;
  for (const pattern of patterns) {
    if (!pattern.excludes)
      fits ||=
        fitsPattern(pattern, path, places) || (withContents && pattern.isPlace && mayHold(pattern, path, places));
    else if (!fits) break;
    else if (fitsPattern(pattern, path, places) && (pattern.anchor !== "root" || !isPersonal(pattern, path, places)))
      return false;
  }
  return fits;
}
