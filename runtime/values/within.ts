import { Fault } from "../fault.ts";
import { asGlob, isOpenEnded, readings, unquoted } from "./expansion.ts";
import { globMatches } from "./glob.ts";
import { cleanSpelling, isSymbolic, type Location, locate, POSIX, type Syntax, WINDOWS } from "./location.ts";
import { withinPlain } from "./plain-path.ts";

// A policy may allow a folder or forbid it, so neither `true` nor `false` is a safe guess. The answer is
// `true` if the path is surely inside, `false` if it is not even possibly inside, and otherwise a fault.

type SameName = (a: string, b: string) => boolean;

const WINDOWS_FORM = /^[a-z]:|\\/i;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d\xb9\xb2\xb3]) *(?:[.:]|$)/i;
const SHORT_NAME = /^[^.]{1,6}~\d{1,6}(?:\.[^.]{0,3})?$/;
const BRACED_CHOICE = /\{[^{},]*,[^{}]*\}/;
const PARENT = /(?:^|[\\/])\.\.(?:[\\/]|$)/;

const identical: SameName = (a, b) => a === b;

/** Each case maps onto the other, which rules out look-alikes such as the Kelvin sign. */
const sameOnWindows: SameName = (a, b) =>
  a.length === b.length && a.toLowerCase() === b.toLowerCase() && a.toUpperCase() === b.toUpperCase();

const INVISIBLE = /\p{Cf}/gu;

/** Without all that some file system ignores: case, Unicode form, a stream name, and final dots and spaces. */
function fold(name: string): string {
  let end = name.includes(":") ? name.indexOf(":") : name.length;
  while (end > 0 && ". ".includes(name.charAt(end - 1))) end--;
  return name.slice(0, end).normalize("NFKC").replace(INVISIBLE, "").toUpperCase().toLowerCase();
}

const mayExpandTo = (glob: string, name: string): boolean => globMatches(fold(asGlob(unquoted(glob))), fold(name));

const sameSomewhere: SameName = (a, b) =>
  a === b || SHORT_NAME.test(a) || SHORT_NAME.test(b) || fold(a) === fold(b) || mayExpandTo(a, b) || mayExpandTo(b, a);

const leadsWith = (path: Location, dir: Location, same: SameName): boolean =>
  dir.segments.length <= path.segments.length &&
  dir.segments.every((name, index) => same(name, path.segments[index] ?? ""));

/** Whether the two could agree up to the folder's end, or up to a name that may stand for all the rest. */
function mayLeadWith(path: Location, dir: Location): boolean {
  for (const [index, name] of dir.segments.entries()) {
    const other = path.segments[index];
    if (isOpenEnded(name)) return true;
    if (other === undefined) return false;
    if (isOpenEnded(other)) return sameSomewhere(name, other.replace(/(?:\*\*|[$%]).*/, "*"));
    if (!sameSomewhere(name, other)) return false;
  }
  return true;
}

function surelyInside(path: Location, dir: Location, same: SameName): boolean {
  if (path.root !== dir.root) return false;
  return path.climbs === dir.climbs ? leadsWith(path, dir, same) : path.climbs < dir.climbs && !dir.segments.length;
}

/** Whether one of these names could be where a path enters a folder whose root is not known. */
const entersAmong = (names: readonly string[], { segments: [first] }: Location): boolean =>
  first === undefined || names.some((name) => isOpenEnded(name) || sameSomewhere(name, first));

function possiblyInside(path: Location, dir: Location): boolean {
  if (path.root !== dir.root) {
    if (isSymbolic(path.root)) return true;
    if (isSymbolic(dir.root)) return entersAmong(path.segments, dir);
    // `\\host\c$` is a drive under another name, and `\\etc\passwd` may be read as `//etc/passwd`.
    if (path.root.endsWith("$") || dir.root.endsWith("$")) return true;
    if (path.root.startsWith("\\") && dir.root === "/") return true;
    return (path.root === "/" || dir.root === "/") && mayLeadWith(path, dir);
  }
  if (path.climbs < dir.climbs) return true;
  // A path that climbs out of an unnamed folder may come back in by its name.
  if (path.climbs > dir.climbs) return entersAmong(path.segments.slice(0, path.climbs - dir.climbs + 1), dir);
  return mayLeadWith(path, dir);
}

function judge(path: string, dir: string, base: string | undefined): boolean | Fault {
  const read = (syntax: Syntax): [Location, Location] => {
    const start = base === undefined ? undefined : locate(base, syntax);
    return [locate(path, syntax, start), locate(dir, syntax, start)];
  };
  const onWindows = WINDOWS_FORM.test(dir) || (WINDOWS_FORM.test(base ?? "") && !/^\/(?!\/)/.test(dir));
  const mixed = !onWindows && WINDOWS_FORM.test(`${path}/${base}`);
  const [target, folder] = read(onWindows ? WINDOWS : POSIX);
  const [otherTarget, otherFolder] = mixed || WINDOWS_FORM.test(base ?? "") ? read(WINDOWS) : [target, folder];
  if ((otherTarget.root === "") !== (otherFolder.root === "")) {
    return new Fault(`the ${otherTarget.root ? "folder" : "path"} is relative, and there is no absolute base for it`);
  }
  if (mixed && PARENT.test(path)) return new Fault("the path leads to different places on Windows and elsewhere");
  if (onWindows && target.segments.some((name) => WINDOWS_DEVICE.test(name))) {
    return new Fault("the path names a Windows device");
  }
  const same = onWindows ? sameOnWindows : identical;
  if (surelyInside(target, folder, same) && surelyInside(otherTarget, otherFolder, same)) return true;
  if (!possiblyInside(target, folder) && !possiblyInside(otherTarget, otherFolder)) return false;
  return new Fault("whether the path is in the folder depends on the system, or on its home or current folder");
}

export function withinAnywhere(path: string, dir: string, base?: string): boolean | Fault {
  const cleanPath = cleanSpelling(path, "path");
  if (cleanPath instanceof Fault) return cleanPath;
  const cleanDir = cleanSpelling(dir, "folder");
  if (cleanDir instanceof Fault) return cleanDir;
  const cleanBase = base === undefined ? base : cleanSpelling(base, "base");
  if (cleanBase instanceof Fault) return cleanBase;
  const paths = readings(cleanPath);
  if (paths instanceof Fault) return paths;
  if (BRACED_CHOICE.test(cleanDir)) return new Fault("the folder has a choice in braces; test each folder by itself");
  const answers = new Set(paths.map((each) => judge(each, cleanDir, cleanBase)));
  const [answer = false] = answers;
  return answers.size === 1 || answer instanceof Fault
    ? answer
    : new Fault("the path's braces lead to different places");
}

/** Whether the path is the folder or inside it, going by the text alone: links are not followed. */
export const within = (path: string, dir: string, base?: string): boolean | Fault =>
  withinPlain(path, dir, base) ?? withinAnywhere(path, dir, base);
