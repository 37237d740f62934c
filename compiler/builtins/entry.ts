import type * as runtime from "../../runtime/index.ts";
import type { Json, Kind } from "../../runtime/json.ts";
import type { Pattern, Shape } from "../../runtime/shape.ts";
import { readPatternText } from "../regex/index.ts";
import type { OpaqueTraits } from "../symbolic/opaque.ts";
import type { Result, Value } from "../symbolic/value.ts";

export type RuntimeName = keyof typeof runtime;

export interface BuiltinParameter {
  readonly name: string;
  readonly kinds: readonly Kind[];
  readonly optional?: true;
  /** Takes any number of further arguments. */
  readonly repeats?: true;
  /** The hint for an argument of another kind. */
  readonly help?: string;
  /** Refuses, at compile time, a constant text with which every call would fail. */
  readonly format?: TextFormat;
  /** It takes a regular expression, which this turns into what the runtime function is given, or refuses by throwing. */
  readonly pattern?: (pattern: Pattern) => Json;
}

export interface TextFormat {
  /** The diagnostic, if it is not `invalid-argument`. */
  readonly code?: "invalid-time" | "invalid-pattern";
  readonly noun: string;
  readonly help: string;
  /** Gives a `Fault` for a text that is not in the notation. */
  read(text: string): unknown;
}

/** What the checker and the optimiser can both tell about a type. */
export interface TypeQuestions {
  /** What a list's items, or an object's values, are. */
  element(shape: Shape): Shape;
  mayBe(shape: Shape, kind: Kind): boolean;
}

/** All that any pass knows of a built-in. Each is pure: the same arguments always give the same result. */
export interface Builtin {
  /** A method's receiver is its first parameter. A policy cannot call the other two by name. */
  readonly form: "function" | "method" | "operator" | "internal";
  readonly params: readonly BuiltinParameter[];
  /** Its type, which may follow from that of the first argument. */
  readonly result: Shape | ((first: Shape, types: TypeQuestions) => Shape);
  readonly doc: string;
  /** The runtime function that computes it, from arguments whose kinds have been checked. */
  readonly code: RuntimeName;
  /** A lighter one that will do, judging by the arguments that are constants. */
  readonly specialize?: (constants: Constants) => RuntimeName | undefined;
  /** That function can return a `Fault`: always, or judging by the arguments that are constants. */
  readonly fallible?: true | ((constants: Constants) => boolean);
  /** From doubles it can make a number that no double holds. */
  readonly makesFractions?: true;
  /** The result is a part of the first argument, which the others only choose. */
  readonly selects?: true;
  /** It gives the size of its argument, and reads nothing that is inside. */
  readonly measures?: true;
  /** Matches what its result never holds, so that a comparison with such a text can be reported. */
  readonly neverGives?: RegExp;
  /** The same, for the fields of its result. */
  readonly fieldsNeverGive?: Readonly<Record<string, RegExp>>;
  /** So that a comparison such as `len(x) >= 0` can be reported. */
  readonly neverNegative?: true;
  /** It looks for its second argument in its first. */
  readonly searches?: true;
  /** How to do less work than a call of `code`. */
  readonly shortcut?: Shortcut;
  /**
   * What the solver is told, given arguments whose kinds have been checked. `opaque` is the function known only by
   * its results on samples, which is always sound, and is the default.
   */
  readonly model?: (args: Arguments, opaque: (traits?: OpaqueTraits, args?: readonly Value[]) => Result) => Result;
}

type Constants = readonly (Json | undefined)[];

export type Arguments = readonly [Value, ...Value[]];

type Shortcut =
  /** It counts through a text, and this compares the count with a number without finishing it. */
  | { readonly kind: "count"; readonly compare: RuntimeName }
  /** It rounds as this function of `Math` does, away from ties. */
  | { readonly kind: "rounding"; readonly math: "floor" | "ceil" | "round" }
  /** This function of `Math` gives it from estimates of its numbers, and adds no error to theirs. */
  | { readonly kind: "estimate"; readonly math: "abs" | "min" | "max" }
  /** It adds up a list, which need not be built. */
  | { readonly kind: "total" }
  /** It looks for a part in a text, so one pass can look for many parts. */
  | { readonly kind: "search" };

export type Builtins = Record<string, Builtin>;

export const text = (name: string, format?: TextFormat): BuiltinParameter => ({ name, kinds: ["string"], format });
export const number = (name: string): BuiltinParameter => ({ name, kinds: ["number"] });
export const optional = (param: BuiltinParameter): BuiltinParameter => ({ ...param, optional: true });
export const recordOf = (fields: Readonly<Record<string, Shape>>, optional?: string): Shape => ({
  kind: "object",
  fields: Object.entries(fields).map(([name, shape]) => ({
    name,
    shape,
    ...(name === optional && { optional: true }),
  })),
});
export const list: BuiltinParameter = { name: "list", kinds: ["list"] };
export const object: BuiltinParameter = { name: "object", kinds: ["object"] };

/** What the runtime function is given for a constant argument. */
export const prepare = (param: BuiltinParameter | undefined, constant: Json): Json =>
  param?.pattern ? param.pattern(readPatternText(constant as string)) : constant;

export const resultOf = ({ result }: Builtin, first: Shape, types: TypeQuestions): Shape =>
  typeof result === "function" ? result(first, types) : result;
