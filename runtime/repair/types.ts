import type { Violation } from "../contract/types.ts";
import type { Shape } from "../shape.ts";

export interface RepairOptions {
  /** Unknown keys are violations instead of being dropped. */
  readonly strict?: boolean;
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
}

export type RepairReport<T = unknown> =
  | (Findings & { readonly status: "valid" | "repaired"; readonly ok: true; readonly value: T })
  | (Findings & { readonly status: "partial" | "failed"; readonly ok: false; readonly partial?: unknown });
