import { lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";

export const configFolder = (): string => folder("XDG_CONFIG_HOME", ".config");
export const stateFolder = (): string => folder("XDG_STATE_HOME", ".local/state");
export const cacheFolder = (): string => folder("XDG_CACHE_HOME", ".cache");

/** A relative value is ignored, as the XDG specification asks: it would point into whatever project is open. */
function folder(variable: string, fallback: string): string {
  const base = process.env[variable];
  return join(base && isAbsolute(base) ? base : join(homedir(), fallback), "shield");
}

/** Where `cwd` leads once links are followed. A policy compares paths as text, so the home keeps its own spelling. */
export function actualFolder(cwd: string, home: string): string {
  const [actual, actualHome] = [followLinks(cwd), followLinks(home)];
  return (actual + sep).startsWith(actualHome + sep) ? join(home, actual.slice(actualHome.length)) : actual;
}

/** Also for a path that does not exist yet, or a link to one, since writing there would make it. */
export function followLinks(path: string): string {
  try {
    // Asking first is several times quicker than a throw.
    if (statSync(path, { throwIfNoEntry: false }) || dirname(path) === path) return realpathSync.native(path);
  } catch {
    return path;
  }
  const folder = followLinks(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? followLinks(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}
