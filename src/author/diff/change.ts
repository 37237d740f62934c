import type { Input } from "../../../compiler/analyze/inputs/input.ts";
import type { Edits } from "../../../compiler/analyze/outline.ts";
import type { Outcome } from "../../../runtime/types.ts";

export const RELATIONS = ["equivalent", "stricter", "looser", "changed", "unknown"] as const;

export type Relation = (typeof RELATIONS)[number];
export type Direction = "looser" | "stricter";

/** An input that both compiled versions were run on, with different decisions. */
export interface Example extends Input {
  readonly before: Outcome;
  readonly after: Outcome;
  /** The rules that objected in the stricter of the two. */
  readonly rules: readonly string[];
  /** Where it is in the replayed file. */
  readonly line?: number;
}

export interface ReplayCounts {
  inputs: number;
  looser: number;
  stricter: number;
  /** Masked and unreadable lines, and those that need an extern function that was not supplied. */
  unknown: number;
  /** The first few of those. */
  readonly unknownLines: number[];
}

/** What became of one ruleset, contract or command policy. */
export interface Change {
  readonly name: string;
  readonly kind: "ruleset" | "contract" | "commands" | "agent";
  readonly file: string;
  readonly status: "added" | "removed" | "edited" | "unchanged";
  readonly relation: Relation;
  readonly examples: readonly Example[];
  /** What is and is not known, for an `unknown`. */
  readonly reason?: string;
  readonly rules?: Edits;
  /** Aliases, defaults and `@exact` marks, which decide what `guard` and `repair` make of a model's output. */
  readonly repairs?: Edits;
  readonly replay?: ReplayCounts;
}
