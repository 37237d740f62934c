import { Fault } from "../fault.ts";

/** A path without `.` and `..`. */
export interface Location {
  /** `/`, `c:`, `\\server\share`, something that only the host can expand (`~`, `$HOME`), or empty if relative. */
  readonly root: string;
  /** How many levels it climbs above its root before the segments start. */
  readonly climbs: number;
  readonly segments: readonly string[];
}

/** How a system splits paths. */
export interface Syntax {
  readonly root: RegExp;
  readonly separator: RegExp | string;
}

export const POSIX: Syntax = { root: /^(?:\/|~[^/]*|\$[\w{@*][^/]*)/, separator: "/" };

export const WINDOWS: Syntax = {
  root: /^(?:[A-Za-z]:|[\\/]{2}[^\\/]+[\\/]+[^\\/]+|[\\/]|~[^\\/]*|(?:\$[\w{@*]|%\w+%)[^\\/]*)/,
  separator: /[\\/]/,
};

const MAX_LENGTH = 4096;

export const isSymbolic = (root: string): boolean => /^[~$%]/.test(root);

/** Spellings that mean different files to different programs, whatever the folder. */
const AMBIGUOUS: readonly (readonly [RegExp, string])[] = [
  [/^$/, "is empty"],
  [/[^ -~\x80-\uffff]/, "has a control character"],
  [/^\s|\s$/, "starts or ends with white space"],
  [/^(?:file:|[a-z][a-z\d+.-]+:\/\/)/i, "is a URL"],
  [/%(?:25)*(?:2e|2f|5c|00)/i, "has a percent-escaped dot, slash or NUL"],
  [/(?:^|[\\/])(?!\.\.?(?:[\\/]|$))[. ]+(?:[\\/]|$)/, "has a name made only of dots and spaces"],
  [/^[a-z]:(?![\\/])/i, "depends on a drive's current folder"],
  [/^(?:[\\/]{2}[?.]|[\\/]\?\?)[\\/]/, "names a Windows device"],
];

/** Drops the `\\?\` of a long Windows path, or says why the path has no single meaning. */
export function cleanSpelling(text: string, role: string): string | Fault {
  if (text.length > MAX_LENGTH) return new Fault(`the ${role} is longer than ${MAX_LENGTH} characters`);
  const path = text.replace(/^\\\\\?\\(?:(?=[a-z]:\\)|UNC(\\))/i, "$1$1");
  const problem = AMBIGUOUS.find(([pattern]) => pattern.test(path));
  return problem ? new Fault(`the ${role} ${problem[1]}`) : path;
}

export function locate(path: string, syntax: Syntax, base?: Location): Location {
  const written = syntax.root.exec(path)?.[0] ?? "";
  const start = written === "" ? base : undefined;
  const root = start?.root ?? rootName(written, base);
  const segments = [...(start?.segments ?? [])];
  let climbs = start?.climbs ?? 0;
  for (const segment of path.slice(written.length).split(syntax.separator)) {
    if (segment === "" || segment === ".") continue;
    if (segment !== "..") segments.push(segment);
    else if (segments.pop() === undefined && (root === "" || isSymbolic(root))) climbs++;
  }
  return { root, climbs, segments };
}

function rootName(written: string, base: Location | undefined): string {
  if (isSymbolic(written)) return written;
  if (written !== "/" && written !== "\\") return written.toLowerCase().replaceAll("/", "\\");
  // On Windows, a leading slash means the root of the current drive.
  return base?.root && !isSymbolic(base.root) ? base.root : "/";
}
