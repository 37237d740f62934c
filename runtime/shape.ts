import type { Json, Scalar } from "./json.ts";

/** A regular expression as plain data. */
export interface Pattern {
  readonly source: string;
  readonly flags: string;
}

/** What a contract accepts, as plain JSON. The compiler types and validates with it; repair walks it. */
export type Shape =
  | { readonly kind: "any" | "null" | "bool" }
  | NumberShape
  | StringShape
  | ListShape
  | ObjectShape
  | { readonly kind: "literal"; readonly value: Exclude<Scalar, null> }
  | { readonly kind: "union"; readonly options: readonly Shape[] }
  | { readonly kind: "named"; readonly ref: string };

export interface NumberShape {
  readonly kind: "number";
  readonly integer?: true;
  readonly min?: number;
  readonly max?: number;
  /** The bound itself is refused. Only an imported schema says this. */
  readonly excludesMin?: true;
  readonly excludesMax?: true;
}

export interface StringShape {
  readonly kind: "string";
  /** Lengths count code points. */
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly pattern?: Pattern;
  readonly format?: string;
}

export interface ListShape {
  readonly kind: "list";
  readonly item: Shape;
  readonly minLength?: number;
  readonly maxLength?: number;
}

export interface ObjectShape {
  readonly kind: "object";
  readonly fields: readonly Field[];
  /** The shape of every other key's value: absent when closed, `any` for `...`, `T` for `map<T>`. */
  readonly rest?: Shape;
  /** For repair only: the type that an imported schema's `patternProperties` ask of the other keys that fit `key`. */
  readonly patterned?: readonly { readonly key: Shape; readonly shape: Shape }[];
}

export interface Field {
  readonly name: string;
  readonly shape: Shape;
  /** Declared with `?`. A field with a default may be absent too, but always reads as a value. */
  readonly optional?: true;
  readonly default?: Json;
  readonly aliases?: readonly string[];
  /** Never repaired. */
  readonly exact?: true;
  /** Never printed in a message. */
  readonly secret?: true;
  readonly doc?: string;
}
