import { isUnknown, UNKNOWN } from "./unknown.ts";

/** An absolute, normalised path. It may hold globs and unknown text. */
export interface Path {
  readonly text: string;
  readonly segments: readonly string[];
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const expandHome = (path: string, home: string): string => path.replace(/^~(?=\/|$)/, () => home);

/** Resolves `.` and `..` by the text alone. A path that starts with unknown text stays relative. */
export function resolvePath(folder: string, path: string): Path {
  const whole = path[0] === "/" || path[0] === UNKNOWN ? path : `${folder}/${path}`;
  const segments: string[] = [];
  for (const segment of whole.split("/")) {
    if (segment === ".." && !isUnknown(segments.at(-1) ?? "")) segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return { text: (whole[0] === UNKNOWN ? "" : "/") + segments.join("/"), segments };
}

/** Whether `path` is `folder` or lies inside it. */
export const isInside = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || folder === "/" || path[folder.length] === "/");

/** What `~` and `.` mean in a path pattern. */
export interface Places {
  readonly home: Path;
  /** The folder where the line starts, unless that is the home folder or above it. */
  readonly project: Path | undefined;
}
