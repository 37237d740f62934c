import type { Kind } from "../runtime/json.ts";
import type { RuntimeName } from "./code/module.ts";

/** `receiver` is the type of the first argument. */
export type BuiltinResult = "string" | "number" | "int" | "bool" | "strings" | "values" | "receiver";

export interface BuiltinParameter {
  readonly name: string;
  readonly kinds: readonly Kind[];
  readonly optional?: true;
  /** Takes any number of further arguments. */
  readonly repeats?: true;
}

export interface Builtin {
  /** A method's receiver is its first parameter. */
  readonly form: "function" | "method";
  readonly params: readonly BuiltinParameter[];
  readonly result: BuiltinResult;
  /** The runtime function that computes it, from arguments whose kinds have been checked. */
  readonly code: RuntimeName;
  /** That function can return a `Fault`. */
  readonly fallible?: true;
  readonly doc: string;
}

const text = (name: string): BuiltinParameter => ({ name, kinds: ["string"] });
const number = (name: string): BuiltinParameter => ({ name, kinds: ["number"] });
const list: BuiltinParameter = { name: "list", kinds: ["list"] };
const object: BuiltinParameter = { name: "object", kinds: ["object"] };
const candidates: readonly BuiltinParameter[] = [
  { name: "first", kinds: ["number", "list"] },
  { ...number("others"), optional: true, repeats: true },
];

const definer =
  (form: Builtin["form"]) =>
  (params: Builtin["params"], result: BuiltinResult, code: RuntimeName, doc: string): Builtin => ({
    form,
    params,
    result,
    code,
    doc,
  });
const fn = definer("function");
const method = definer("method");
const fallible = (builtin: Builtin): Builtin => ({ ...builtin, fallible: true });

export const BUILTINS = {
  len: fn(
    [{ name: "value", kinds: ["string", "list", "object"] }],
    "int",
    "length",
    "Code points in a string, items in a list or keys in an object.",
  ),
  abs: fn([number("x")], "number", "abs", "The number without its sign."),
  min: fallible(fn(candidates, "number", "min", "The smallest of the numbers, or of one list of numbers.")),
  max: fallible(fn(candidates, "number", "max", "The largest of the numbers, or of one list of numbers.")),
  floor: fn([number("x")], "int", "floor", "The nearest integer that is not above the number."),
  ceil: fn([number("x")], "int", "ceil", "The nearest integer that is not below the number."),
  round: fallible(
    fn(
      [number("x"), { ...number("places"), optional: true }],
      "number",
      "round",
      "Rounds to a number of decimal places (none by default); ties go away from zero.",
    ),
  ),
  time: fallible(
    fn([text("text")], "number", "time", "An ISO 8601 date or time in milliseconds since 1970; UTC if it has no zone."),
  ),
  lower: method([text("text")], "string", "lower", "The text in lower case."),
  upper: method([text("text")], "string", "upper", "The text in upper case."),
  trim: method([text("text")], "string", "trim", "The text without white space at either end."),
  contains: method([text("text"), text("part")], "bool", "contains", "Whether the part occurs in the text."),
  starts_with: method([text("text"), text("prefix")], "bool", "startsWith", "Whether the text starts with the prefix."),
  ends_with: method([text("text"), text("suffix")], "bool", "endsWith", "Whether the text ends with the suffix."),
  split: method([text("text"), text("separator")], "strings", "split", "The pieces between the separators."),
  word_count: method([text("text")], "int", "wordCount", "How many runs of characters other than white space it has."),
  within: fallible(
    method(
      [text("path"), text("dir"), { ...text("base"), optional: true }],
      "bool",
      "within",
      "Whether the path is the folder or inside it, after normalising both; `base` resolves a relative path.",
    ),
  ),
  host: fallible(method([text("url")], "string", "host", "The URL's host name in lower case, without the port.")),
  sum: fallible(method([list], "number", "sum", "The exact total of a list of numbers.")),
  distinct: fallible(method([list], "receiver", "distinct", "The list without repeats, in order of first appearance.")),
  slice: fallible(
    method(
      [list, number("start"), { ...number("end"), optional: true }],
      "receiver",
      "slice",
      "The items from `start` up to but not including `end`; a negative position counts from the end.",
    ),
  ),
  keys: method([object], "strings", "keys", "The object's keys, sorted."),
  values: method([object], "values", "values", "The object's values, in the order of its sorted keys."),
} as const satisfies Record<string, Builtin>;

export type BuiltinName = keyof typeof BUILTINS;

export interface IterationBuiltin {
  /** What the function given to it must return. */
  readonly body: "bool" | "any";
  /** `item` may be absent; `bodies` is a list of what the function returned. */
  readonly result: "bool" | "int" | "item" | "receiver" | "bodies";
  readonly doc: string;
}

/** The list methods that take `x => …` or `(x, i) => …`. They compile to loops. */
export const ITERATIONS = {
  all: { body: "bool", result: "bool", doc: "Whether every item passes; stops at the first that does not." },
  any: { body: "bool", result: "bool", doc: "Whether some item passes; stops at the first that does." },
  count: { body: "bool", result: "int", doc: "How many items pass." },
  filter: { body: "bool", result: "receiver", doc: "The items that pass." },
  map: { body: "any", result: "bodies", doc: "The function's result for each item." },
  find: { body: "bool", result: "item", doc: "The first item that passes; absent if there is none." },
} as const satisfies Record<string, IterationBuiltin>;

export type IterationName = keyof typeof ITERATIONS;
