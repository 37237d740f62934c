import type { Input } from "../../../compiler/analyze/inputs/input.ts";
import type { Edits } from "../../../compiler/analyze/outline.ts";
import type { Outcome } from "../../../runtime/types.ts";

export type Relation = "equivalent" | "stricter" | "looser" | "changed" | "unknown";

export const DIRECTIONS = ["looser", "stricter"] as const;

export type Direction = (typeof DIRECTIONS)[number];

/** An input that both compiled versions were run on, with different results. An agent's is a list of steps. */
export interface Example extends Input {
  readonly direction: Direction;
  /** For a call with the same decision: what else the agent does differently. */
  readonly effect?: string;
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

/** What is known of how two versions compare. */
export interface Finding {
  readonly relation: Relation;
  readonly examples: readonly Example[];
  /** The directions in which it is proved that nothing moves. */
  readonly ruledOut: readonly Direction[];
  /** What is and is not known, for an `unknown`. */
  readonly reason?: string;
  readonly rules?: Edits;
}

/** What became of a tool, or of those that fit some patterns. */
export interface ToolChange extends Finding {
  readonly name: string;
  /** If only one version lists it. */
  readonly status?: "added" | "removed";
}

/** What became of one declaration. */
export interface Change extends Finding {
  readonly name: string;
  readonly renamedFrom?: string;
  readonly kind: "ruleset" | "contract" | "commands" | "agent";
  readonly file: string;
  readonly status: "added" | "removed" | "edited" | "renamed" | "unchanged";
  readonly tools?: readonly ToolChange[];
  /** Aliases, defaults and `@exact` marks, which decide what `guard` and `repair` make of a model's output. */
  readonly repairs?: Edits;
  readonly replay?: ReplayCounts;
}
