import { statSync } from "node:fs";
import { isObject } from "../../../runtime/json.ts";
import { type Anchor, anchor } from "../../../runtime/values/index.ts";
import { explained } from "../../system/errors.ts";
import { importFile } from "../../system/import-file.ts";
import { parseData } from "../../system/input.ts";
import { readText } from "../../system/read.ts";

/** The coarsest clock of a file system. Two writes this close can leave the same times. */
const CLOCK_TICK_MS = 2000;

/** Gives a file's JSON as it is at each call. It is read again only if it may have changed, and parsed only if it has. */
export function stateFromFile(path: string): () => Anchor {
  let known: { readonly text: string; readonly state: Anchor } | undefined;
  let knownVersion: string | undefined;
  const current = (): Anchor => {
    const version = versionOf(path);
    if (known && version !== undefined && version === knownVersion) return known.state;
    const text = readText(path);
    if (known?.text !== text) {
      const state = parseData(text, path);
      if (!isObject(state)) throw new Error(`${path} must hold a JSON object`);
      known = { text, state: anchor(state) };
    }
    knownVersion = version;
    return known.state;
  };
  current();
  return current;
}

/** Undefined if the next write might not change it. */
function versionOf(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const { dev, ino, size, mtimeMs, ctimeMs } = stats;
  // Times with a fraction come from a clock that ticks at least every 20 ms.
  const tick = ctimeMs % 1000 === 0 ? CLOCK_TICK_MS : 20;
  return Date.now() - ctimeMs > tick ? [dev, ino, size, mtimeMs, ctimeMs].join() : undefined;
}

/** A module's default export: the state, or a function of `{ tool, arguments }` that gives it. */
export async function stateFromModule(path: string): Promise<unknown> {
  const { default: state } = await importFile(path).catch((cause) => {
    throw explained(`cannot load the state module ${path}`, cause);
  });
  if (typeof state === "function" || isObject(state)) return state;
  throw new Error(`${path} must have a default export: a function that gives the state, or the state`);
}
