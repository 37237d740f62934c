import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

export const configFolder = (): string => folder("XDG_CONFIG_HOME", ".config");
export const stateFolder = (): string => folder("XDG_STATE_HOME", ".local/state");
export const cacheFolder = (): string => folder("XDG_CACHE_HOME", ".cache");

/** A relative value is ignored, as the XDG specification asks: it would point into whatever project is open. */
function folder(variable: string, fallback: string): string {
  const base = process.env[variable];
  return join(base && isAbsolute(base) ? base : join(homedir(), fallback), "shield");
}
