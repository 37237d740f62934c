import type { Kind } from "../../runtime/json.ts";
import { COLLECTIONS } from "./collections.ts";
import { CONVERSIONS } from "./conversions.ts";
import type { Builtin } from "./entry.ts";
import { FORMATS } from "./formats.ts";
import { NUMBERS } from "./numbers.ts";
import { PROVENANCE } from "./provenance.ts";
import { TEXTS } from "./texts.ts";

export { type Builtin, type BuiltinParameter, prepare, type RuntimeName, resultOf } from "./entry.ts";

const ENTRIES = { ...NUMBERS, ...TEXTS, ...COLLECTIONS, ...FORMATS, ...CONVERSIONS, ...PROVENANCE };

export type BuiltinName = keyof typeof ENTRIES;

export const BUILTINS: Readonly<Record<BuiltinName, Builtin>> = ENTRIES;

export interface IterationBuiltin {
  /** What the function given to it must return. */
  readonly body: "bool" | "any";
  /** `item` may be absent; `bodies` is a list of what the function returned. */
  readonly result: "bool" | "int" | "item" | "receiver" | "bodies";
  readonly doc: string;
}

/** A list method that is a `map`, and then a built-in whose last argument is the results. Before them it may take the list. */
interface MappingBuiltin {
  /** What the function given to it may return. */
  readonly body: readonly Kind[];
  readonly finish: BuiltinName;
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

export const MAPPINGS = {
  flat_map: { body: ["list"], finish: "flat", doc: "The items of the lists that the function gives, in one list." },
  sort_by: {
    body: ["number", "string"],
    finish: "sort_by_keys",
    doc: "The list in the order of what the function gives; equal items keep their order.",
  },
} as const satisfies Record<string, MappingBuiltin>;

export type MappingName = keyof typeof MAPPINGS;

export const isMapping = (name: string): name is MappingName => Object.hasOwn(MAPPINGS, name);

/** Every list method that takes a function. */
export const LAMBDA_METHODS: Readonly<Record<string, IterationBuiltin | MappingBuiltin>> = {
  ...ITERATIONS,
  ...MAPPINGS,
};
