import { resolveShape } from "../contract/describe.ts";
import { withStep } from "../contract/path.ts";
import type { Repair, RepairOptions, Schema, Violation } from "../contract/types.ts";
import type { Shape } from "../shape.ts";
import { isSecretName } from "../values/show.ts";

/** What stays the same while one value is mended. */
export interface Job {
  readonly schema: Schema;
  readonly options: RepairOptions;
  /** The value is valid, and is walked only for its defaults. */
  readonly valid: boolean;
  /** Whether the text wrote a whole number in another form, such as `2.0`. */
  readonly wasRespelt: (value: number) => boolean;
  /** What each union made of each value, so that nested unions do not try every combination. */
  tried?: Map<unknown, Map<Shape, Attempt>>;
}

export interface Log {
  readonly repairs: Repair[];
  readonly refusals: Violation[];
}

export interface Attempt extends Log {
  readonly value: unknown;
}

/** Returns the mended value, or the same one. */
export type Strategy = (value: unknown, site: Site) => unknown;

/** One place in the value, with the shape that belongs there. */
export class Site {
  readonly job: Job;
  readonly log: Log;
  readonly shape: Shape;
  readonly parent: Site | undefined;
  readonly step: string | number | undefined;
  readonly depth: number;
  #path: string | undefined;

  constructor(job: Job, log: Log, shape: Shape, parent?: Site, step?: string | number) {
    this.job = job;
    this.log = log;
    this.shape = resolveShape(job.schema, shape);
    this.parent = parent;
    this.step = step;
    this.depth = parent ? parent.depth + 1 : 0;
  }

  get path(): string {
    this.#path ??= this.parent?.pathTo(this.step) ?? "";
    return this.#path;
  }

  get isSecret(): boolean {
    return isSecretName(this.step, this.job.schema.secrets) || this.parent?.isSecret === true;
  }

  pathTo(step?: string | number): string {
    return step === undefined ? this.path : withStep(this.path, step);
  }

  /** Records a repair here or at a key, unless it is less sure than the caller allows. Returns whether to make it. */
  allows(strategy: string, confidence: number, from: unknown, to: unknown, key?: string): boolean {
    if (confidence < (this.job.options.confidenceThreshold ?? 0)) return false;
    const path = this.pathTo(key);
    if (from === undefined) this.log.repairs.push({ path, strategy, to, confidence });
    else if (to === undefined) this.log.repairs.push({ path, strategy, from, confidence });
    else this.log.repairs.push({ path, strategy, from, to, confidence });
    return true;
  }

  /** The new value if the repair is allowed, else the old one. */
  replace(strategy: string, confidence: number, from: unknown, to: unknown): unknown {
    return to !== undefined && this.allows(strategy, confidence, from, to) ? to : from;
  }

  refuse(code: string, problem: string, candidates: readonly string[], key?: string): void {
    const path = this.pathTo(key);
    const message = `${path || "The value"} ${problem}${candidates.join(" or ")}`;
    this.log.refusals.push(candidates.length > 0 ? { path, code, message, candidates } : { path, code, message });
  }
}
