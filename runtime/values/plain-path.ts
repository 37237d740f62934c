// A shortcut for `within` on everyday POSIX paths, which every system reads alike.

import { memoize } from "./memoize.ts";

const SLASH = 47;
const CASE_BIT = 32;
const MAX_LENGTH = 1024;
const MAX_FOLDERS = 1024;

const NOT_NORMAL = /[^\w./-]|[./](?:\/|$)/;
/** An unusual character, a glob's group, a possible share, a space at either end, or a final dot other than in `.` and `..`. */
const NOT_PLAIN = /[^\w ./@+,()=-]|[@+]\(|^\/\/|^ |(?: |[^./]\.|[^/]\.\.)(?:\/|$)/;

function dropDots(absolute: string): string {
  const kept: string[] = [];
  for (let start = 1, end = 0; start < absolute.length; start = end + 1) {
    end = absolute.indexOf("/", start);
    if (end < 0) end = absolute.length;
    const name = absolute.slice(start, end);
    if (name === "..") kept.pop();
    else if (name !== "" && name !== ".") kept.push(name);
  }
  return kept.reduce((path, name) => `${path}/${name}`, "");
}

/** The absolute, normal form, in which the root is empty; null if the path is not plain. */
function resolve(path: string, base: string | null): string | null {
  if (path === "" || path.length > MAX_LENGTH) return null;
  if (path === ".") return base;
  const absolute = path.charCodeAt(0) === SLASH ? path : base === null ? null : `${base}/${path}`;
  if (absolute === null || !NOT_NORMAL.test(path)) return absolute;
  return NOT_PLAIN.test(path) ? null : dropDots(absolute);
}

// A rule tests each path against several folders, and the folders seldom change.
const absoluteFolder = /* @__PURE__ */ memoize((dir) => resolve(dir, null), MAX_FOLDERS);
const last = {
  path: "",
  base: undefined as string | undefined,
  start: null as string | null,
  target: null as string | null,
};

function remember(path: string, base: string | undefined): void {
  if (base !== last.base) last.start = base === undefined ? null : absoluteFolder(base);
  last.target = base !== undefined && last.start === null ? null : resolve(path, last.start);
  last.path = path;
  last.base = base;
}

/** Undefined where the full rules are needed. */
export function withinPlain(path: string, dir: string, base: string | undefined): boolean | undefined {
  if (path !== last.path || base !== last.base) remember(path, base);
  const { target, start } = last;
  if (target === null) return undefined;
  const folder = absoluteFolder(dir) ?? resolve(dir, start);
  if (folder === null) return undefined;
  if (target.length < folder.length) return false;
  for (let index = 1; index < folder.length; index++) {
    const difference = target.charCodeAt(index) ^ folder.charCodeAt(index);
    if (difference !== 0) return difference === CASE_BIT ? undefined : false;
  }
  return target.length === folder.length || target.charCodeAt(folder.length) === SLASH;
}
