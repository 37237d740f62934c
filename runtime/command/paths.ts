import { memoize } from "../values/memoize.ts";
import { ANY_INITIAL, initialOf, isGlob } from "./glob.ts";
import { NONE } from "./stream.ts";
import type { DecideOptions } from "./types.ts";
import { isUnknown, UNKNOWN } from "./unknown.ts";

/** An absolute, normalised path. It may hold globs and unknown text. */
export class Path {
  readonly text: string;
  readonly segments: readonly string[];
  readonly isGlob: boolean;
  readonly isUnknown: boolean;
  /** Those of all its segments. */
  readonly initials: number = 0;

  constructor(text: string) {
    this.text = text;
    this.segments = text === "/" ? NONE : text.slice(text[0] === "/" ? 1 : 0).split("/");
    this.isGlob = isGlob(text);
    this.isUnknown = isUnknown(text);
    for (const segment of this.segments) this.initials |= this.isGlob ? ANY_INITIAL : initialOf(segment);
  }
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const expandHome = (path: string, home: string): string => path.replace(/^~(?=\/|$)/, () => home);

/** `C:\Users`, and Git Bash's `/c/Users`, become `/C:/Users`. */
const withDrive = (path: string): string =>
  path
    .replaceAll("\\", "/")
    .replace(
      /^([a-z]):(?=\/)|^\/([a-z])(?=\/|$)/i,
      (_, letter?: string, mount?: string) => `/${(letter ?? mount)?.toUpperCase()}:`,
    );

/** Resolves `.` and `..` by the text alone. A path that starts with unknown text stays relative. */
export function resolvePath(folder: string, written: string): Path {
  const path = written[1] === ":" || folder[2] === ":" ? withDrive(written) : written;
  const whole = path[0] === "/" || path[0] === UNKNOWN ? path : `${folder}/${path}`;
  if (!/\/\.{0,2}(\/|$)/.test(whole)) return new Path(whole);
  const segments: string[] = [];
  for (const segment of whole.split("/")) {
    if (segment === ".." && !isUnknown(segments.at(-1) ?? "")) segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return new Path((whole[0] === UNKNOWN ? "" : "/") + segments.join("/"));
}

/** Whether `path` is `folder` or lies inside it. */
export const isInside = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || folder === "/" || path[folder.length] === "/");

/** What `~`, `.` and the like mean in a line and in a path pattern. */
export interface Places {
  readonly home: Path;
  /** The folder where the line starts. */
  readonly cwd: Path;
  readonly project: Path;
  /** The project is the home folder or above it, and so holds much else. */
  readonly isEverywhere: boolean;
  readonly tmpdir: string;
  /** The host's `writable` folders, and its `tmpdir`. */
  readonly writable: readonly Path[];
}

/** Stand-ins for folders that the host did not name. No real path is inside them. */
const SOME_HOME = "/home/(user)";
const SOME_PROJECT = "(project)";

const placesByHome = /* @__PURE__ */ memoize((homeText) => {
  const home = resolvePath("/", homeText);
  return memoize((cwdText): Places => {
    const cwd = resolvePath(home.text, cwdText);
    return { home, cwd, project: cwd, isEverywhere: isInside(home.text, cwd.text), tmpdir: "/tmp", writable: NONE };
  });
});

export function placesOf({ home, cwd, project, tmpdir, writable }: DecideOptions): Places {
  const placesIn = placesByHome(home || SOME_HOME);
  const places = placesIn(project || cwd || SOME_PROJECT);
  if (!project && !tmpdir && !writable) return places;
  const resolve = (folder: string): Path => resolvePath(places.project.text, expandHome(folder, places.home.text));
  const scratch = resolve(tmpdir || places.tmpdir);
  return {
    ...places,
    cwd: cwd ? placesIn(cwd).cwd : places.cwd,
    tmpdir: scratch.text,
    writable: (writable ?? NONE)
      .map(resolve)
      .concat(!tmpdir || isInside(places.home.text, scratch.text) ? [] : scratch),
  };
}
