import { isObject } from "../../../runtime/json.ts";
import { show } from "../../../runtime/values/show.ts";
import type { Request } from "./messages.ts";

const KEYS_BESIDE_OPTIONS = ["call", "input", "state", "anchor", "options"];

export function requireKeys(object: object, known: readonly string[], what = "key"): void {
  for (const key in object) {
    if (!known.includes(key)) throw new TypeError(`Unknown ${what} "${show(key)}"; use ${known.join(", ")}`);
  }
}

/** A misspelt option would leave a laxer default in force, so it is refused. */
export function optionsOf(request: Request, known: readonly string[]): object | undefined {
  requireKeys(request, KEYS_BESIDE_OPTIONS);
  const { options } = request;
  if (options === undefined) return undefined;
  if (!isObject(options)) throw new TypeError("The options must be an object");
  requireKeys(options, known, "option");
  return options;
}

export function nameIn(request: Request, key: "session" | "tool" | "id"): string {
  const name = request[key];
  if (typeof name !== "string" || name === "") throw new TypeError(`"${key}" must be a string, and not empty`);
  return name;
}
