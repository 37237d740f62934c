import { isGlob } from "./glob.ts";
import { memoize } from "./memo.ts";
import { isUnknown, UNKNOWN } from "./unknown.ts";

/** An absolute, normalised path. It may hold globs and unknown text. */
export class Path {
  readonly text: string;
  #segments: readonly string[] | undefined;
  #isGlob: boolean | undefined;

  constructor(text: string) {
    this.text = text;
  }

  get segments(): readonly string[] {
    this.#segments ??= this.text === "/" ? [] : this.text.slice(this.text[0] === "/" ? 1 : 0).split("/");
    return this.#segments;
  }

  get isGlob(): boolean {
    this.#isGlob ??= isGlob(this.text);
    return this.#isGlob;
  }
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const expandHome = (path: string, home: string): string => path.replace(/^~(?=\/|$)/, () => home);

/** Resolves `.` and `..` by the text alone. A path that starts with unknown text stays relative. */
export function resolvePath(folder: string, path: string): Path {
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

/** What `~` and `.` mean in a line and in a path pattern. */
export interface Places {
  readonly home: Path;
  readonly cwd: Path;
  /** The folder where the line starts, unless that is the home folder or above it. */
  readonly project: Path | undefined;
}

/** Stand-ins for folders that the host did not name. No real path is inside them. */
const SOME_HOME = "/home/(user)";
const SOME_PROJECT = "(project)";

const placesByHome = /* @__PURE__ */ memoize((homeText) => {
  const home = resolvePath("/", homeText);
  return memoize((cwdText): Places => {
    const cwd = resolvePath(home.text, cwdText);
    return { home, cwd, project: isInside(home.text, cwd.text) ? undefined : cwd };
  });
});

export const placesOf = (home: string | undefined, cwd: string | undefined): Places =>
  placesByHome(home || SOME_HOME)(cwd || SOME_PROJECT);
