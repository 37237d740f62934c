import { isObject } from "../../../runtime/json.ts";
import { type Anchor, anchor } from "../../../runtime/values/index.ts";
import { parseData } from "../../system/input.ts";
import { readText } from "../../system/read.ts";

/** Gives a file's JSON as it is at each call, and parses it again only when its text has changed. */
export function stateFromFile(path: string): () => Anchor {
  let known: { readonly text: string; readonly state: Anchor } | undefined;
  const current = (): Anchor => {
    const text = readText(path);
    if (known?.text !== text) {
      const state = parseData(text, path);
      if (!isObject(state)) throw new Error(`${path} must hold a JSON object`);
      known = { text, state: anchor(state) };
    }
    return known.state;
  };
  current();
  return current;
}
