import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import type { Shape } from "../shape.ts";
import type { Matcher } from "../values/re2.ts";
import type { closestOption } from "./closest.ts";

export interface Violation {
  /** Such as `items[2].sku`; empty for the value itself. */
  readonly path: string;
  readonly code: string;
  /** One line that names the path and is safe to show to the model. */
  readonly message: string;
  /** The readings that repair refused to choose between. */
  readonly candidates?: readonly string[];
}

export type Path = readonly (string | number)[];

/** A violation before it is put into words. */
export interface Issue {
  readonly path: Path;
  readonly code: string;
  /** What follows the path in the message, such as `must be at least 0`. */
  readonly problem: string;
  /** The offending value, if showing it helps. */
  readonly found?: unknown;
}

/** Another validator's objections to a value. `open` is for a state: extra keys are ignored, and not shown. */
export type Refinement = (value: unknown, open: boolean) => readonly Issue[];

/** All that the runtime knows of a contract. Generated code builds one per contract. */
export interface Schema {
  readonly name: string;
  readonly root: Shape;
  /** The target of each `named` shape. */
  readonly definitions: ReadonlyMap<string, Shape>;
  /** Generated code, with the last word on validity. A value whose getter throws is not valid. */
  readonly is: (value: unknown) => boolean;
  /** Fills a valid value's absent defaults, and returns the same value if none is absent. Only if there are any. */
  readonly fill?: (value: unknown) => unknown;
  /** A valid value may nest to any depth, under `any` or a key that is not declared. */
  readonly unbounded?: true;
  /** The names of the fields that are `@secret`. */
  readonly secrets?: readonly string[];
  /** Only `fill` may supply defaults: those in the shapes are samples of what another library computes. */
  readonly computesDefaults?: true;
  /** Only where a union has several objects, so that other policies can leave it out of a bundle. */
  readonly closestOption?: typeof closestOption;
  /** Formats by name, and patterns by `patternText`. */
  readonly matchers?: ReadonlyMap<string, Matcher>;
  /** For the definitions that came from JSON Schema or another library, what their shape cannot say. */
  readonly refinements?: ReadonlyMap<string, Refinement>;
}

/** `Input` is `T` as it may be written: with its defaults still absent. */
export interface Contract<T = unknown, Input = T> {
  readonly kind: "contract";
  readonly name: string;
  readonly policyHash: string;
  is(value: unknown): value is Input;
  /** A string is model output, to be read as JSON. */
  repair(textOrValue: unknown, options?: RepairOptions): RepairReport<T>;
  /** Reads model output as it arrives. */
  stream(options?: RepairOptions): RepairStream<T>;
  readonly jsonSchema: Record<string, unknown>;
  readonly "~standard": StandardSchemaV1.Props<Input, T> & StandardJSONSchemaV1.Props<Input, T>;
}

export interface RepairOptions {
  /** For a result that is acted on: no key is dropped, and no words may follow the JSON. */
  readonly strict?: boolean;
  /** Drop unknown keys whatever they hold, even with `strict`. Otherwise only remarks and empty ones are dropped. */
  readonly dropUnknown?: boolean;
  /** How many passes to make over the strategies. */
  readonly maxAttempts?: number;
  /** A repair with a lower confidence is not made. */
  readonly confidenceThreshold?: number;
  /** Tried after the built-in strategies, and before any key is dropped or default filled. */
  readonly strategies?: readonly RepairStrategy[];
  /** Told of every report that is not `valid`. See `repairHistory`. */
  readonly history?: (report: RepairReport, contract: string) => void;
}

export interface RepairStrategy {
  readonly name: string;
  /** Given a value that does not fit, returns a new one or nothing. It must not change the value that it is given. */
  apply(
    value: unknown,
    place: { readonly path: string; readonly shape: Shape },
  ): { readonly value: unknown; readonly confidence?: number } | undefined;
}

export interface Repair {
  readonly path: string;
  readonly strategy: string;
  readonly from?: unknown;
  readonly to?: unknown;
  readonly confidence: number;
}

interface Findings {
  readonly repairs: readonly Repair[];
  readonly violations: readonly Violation[];
  readonly feedback: string;
  /** For the host, and never for the model: what its own code threw. */
  readonly details?: readonly string[];
}

export type RepairReport<T = unknown> =
  | (Findings & { readonly status: "valid" | "repaired"; readonly ok: true; readonly value: T })
  | (Findings & {
      readonly status: "partial" | "failed";
      readonly ok: false;
      readonly value?: undefined;
      readonly partial?: unknown;
    });

/** `T` while it is being written: any field may be absent, and any list or string cut short. */
export type Draft<T> = T extends readonly (infer Item)[]
  ? readonly Draft<Item>[]
  : T extends object
    ? { readonly [Key in keyof T]?: Draft<T[Key]> }
    : T;

export interface RepairStream<T = unknown> {
  /** Takes more text, and gives what can be shown so far. It is not checked, and grows in place: do not act on it. */
  push(chunk: string): { readonly partial: Draft<T> | undefined };
  /** What `repair` gives for the whole text. */
  end(): RepairReport<T>;
}
