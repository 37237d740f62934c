import type { Violation } from "../contract/types.ts";

export interface RepairOptions {
  /** Unknown keys are violations instead of being dropped. */
  readonly strict?: boolean;
  /** How many passes to make over the strategies. */
  readonly maxAttempts?: number;
  /** A repair with a lower confidence is not made. */
  readonly confidenceThreshold?: number;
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
