import { isObject, MAX_DEPTH, own } from "../json.ts";
import type { ListShape, NumberShape, ObjectShape, Shape, StringShape } from "../shape.ts";
import { hasLength } from "./checks.ts";
import { alternatives, describeRange, expectation, patternText } from "./describe.ts";
import { HIDDEN_KEY } from "./path.ts";
import type { Issue, Schema } from "./types.ts";

/** Enough for a model to act on, however large the value. */
const MAX_ISSUES = 20;

const isOutside = (size: number, min = -Infinity, max = Infinity): boolean => size < min || size > max;

/** Whether the value is of the right kind for a resolved shape, whatever it holds. */
function hasKind(value: unknown, shape: Shape): boolean {
  if (shape.kind === "literal") return value === shape.value;
  if (shape.kind === "number") return shape.integer ? Number.isInteger(value) : Number.isFinite(value);
  if (shape.kind === "string") return typeof value === "string";
  if (shape.kind === "bool") return typeof value === "boolean";
  if (shape.kind === "list") return Array.isArray(value);
  if (shape.kind === "object") return isObject(value);
  return shape.kind === "null" ? value === null : value !== undefined;
}

/** Walks a value beside its shape. Generated validators say whether a value is valid; this says why not. */
export class Inspector {
  readonly #schema: Schema;
  readonly #isState: boolean;
  readonly #namesKeys: boolean;
  readonly #path: (string | number)[] = [];
  /** Absent while only asking whether something fits, which stops at the first fault and words nothing. */
  #issues: Issue[] | undefined;
  /** What nested unions have already found, which keeps the walk from trying every combination. */
  #known: Map<Shape, Map<unknown, boolean>> | undefined;

  constructor(schema: Schema, isState: boolean, namesKeys = !isState) {
    this.#schema = schema;
    this.#isState = isState;
    this.#namesKeys = namesKeys;
  }

  issues(value: unknown, shape: Shape): Issue[] {
    const issues: Issue[] = [];
    this.#issues = issues;
    this.#visit(value, shape);
    return issues;
  }

  fits(value: unknown, shape: Shape): boolean {
    const issues = this.#issues;
    this.#issues = undefined;
    const fits = this.#visit(value, shape);
    this.#issues = issues;
    return fits;
  }

  // Each method below returns whether to walk on.

  #report(code: string, problem: () => string, found?: unknown, below: Issue["path"] = []): boolean {
    if (!this.#issues) return false;
    const path = [...this.#path, ...below];
    return this.#issues.push({ path, code, problem: problem(), found: this.#isState ? undefined : found }) < MAX_ISSUES;
  }

  #mismatch(value: unknown, shape: Shape): boolean {
    if (!this.#issues) return false;
    const { words, isEnum } = expectation(this.#schema, shape);
    if (value === undefined) return this.#report("missing", () => `is missing (expected ${words})`);
    return this.#report(isEnum ? "enum" : "type", () => `must be ${words}`, value);
  }

  #visitAt(step: string | number, value: unknown, shape: Shape): boolean {
    this.#path.push(step);
    const goesOn = this.#visit(value, shape);
    this.#path.pop();
    return goesOn;
  }

  #visit(value: unknown, shape: Shape): boolean {
    if (shape.kind === "named") return this.#named(value, shape.ref);
    if (shape.kind === "union") return this.#union(value, shape);
    if (!hasKind(value, shape)) return this.#mismatch(value, shape);
    if (shape.kind === "number") return this.#number(value as number, shape);
    if (shape.kind === "string") return this.#string(value as string, shape);
    if (shape.kind !== "list" && shape.kind !== "object") return true;
    if (this.#path.length >= MAX_DEPTH) {
      this.#issues?.push({ path: this.#path.slice(0, 1), code: "depth", problem: `nests over ${MAX_DEPTH} deep` });
      return false;
    }
    return shape.kind === "list" ? this.#list(value as unknown[], shape) : this.#object(value as object, shape);
  }

  #named(value: unknown, ref: string): boolean {
    const before = this.#issues?.length;
    if (!this.#visit(value, this.#schema.definitions.get(ref) as Shape)) return false;
    if (this.#issues?.length !== before) return true;
    const objections = this.#schema.refinements?.get(ref)?.(value, this.#isState) ?? [];
    return objections.every(({ code, problem, found, path }) => this.#report(code, () => problem, found, path));
  }

  #fitsOnce(value: unknown, shape: Shape): boolean {
    if (typeof value !== "object") return this.fits(value, shape);
    this.#known ??= new Map();
    const known = this.#known.get(shape) ?? new Map<unknown, boolean>();
    this.#known.set(shape, known);
    const fits = known.get(value) ?? this.fits(value, shape);
    known.set(value, fits);
    return fits;
  }

  #union(value: unknown, union: Shape & { kind: "union" }): boolean {
    const leaves = (option: Shape): Shape[] => alternatives(this.#schema, option).filter((it) => hasKind(value, it));
    const isNear = (option: Shape): boolean =>
      option.kind === "named" || option.kind === "union" ? leaves(option).length > 0 : hasKind(value, option);
    const near = union.options.filter(isNear);
    if (near.length === 1) return this.#visit(value, near[0] as Shape);
    if (near.some((option) => this.#fitsOnce(value, option))) return true;
    if (!this.#issues) return false;
    if (near.length === 0) return this.#mismatch(value, union);
    const closest = this.#schema.closestOption?.(this.#schema, value, near, (it, shape) => this.fits(it, shape));
    return this.#visit(value, closest ?? (near[0] as Shape));
  }

  #number(value: number, shape: NumberShape): boolean {
    const { min, max, excludesMin, excludesMax } = shape;
    const isRefused = isOutside(value, min, max) || (excludesMin && value === min) || (excludesMax && value === max);
    return !isRefused || this.#report("range", () => `must be ${describeRange(min, max, shape)}`, value);
  }

  #string(value: string, { minLength, maxLength, pattern, format }: StringShape): boolean {
    if (!hasLength(value, minLength ?? 0, maxLength ?? Infinity)) {
      return this.#report("length", () => `must have a length of ${describeRange(minLength, maxLength)}`, value);
    }
    const fails = (key: string): boolean => !this.#schema.matchers?.get(key)?.test(value);
    if (format && fails(format)) return this.#report("format", () => `must be a valid ${format}`, value);
    if (!pattern || !fails(patternText(pattern))) return true;
    return this.#report("pattern", () => `must match ${patternText(pattern)}`, value);
  }

  #list(list: readonly unknown[], { item, minLength, maxLength }: ListShape): boolean {
    if (isOutside(list.length, minLength, maxLength)) {
      const problem = (): string => `must have a length of ${describeRange(minLength, maxLength)}`;
      if (!this.#report("length", problem, list.length)) return false;
    }
    for (let index = 0; index < list.length; index++) if (!this.#visitAt(index, list[index], item)) return false;
    return true;
  }

  #object(object: object, { fields, rest }: ObjectShape): boolean {
    let declared = 0;
    for (const field of fields) {
      const value = own(object, field.name);
      if (value !== undefined) declared++;
      else if (field.optional || field.default !== undefined) continue;
      if (!this.#visitAt(field.name, value, field.shape)) return false;
    }
    if (rest ? rest.kind === "any" : this.#isState) return true;
    const keys = Object.keys(object);
    if (rest && keys.length < Object.getOwnPropertyNames(object).length)
      return this.#report("type", () => "must not have a property that is not enumerable");
    if (keys.length === declared) return true;
    const names = new Set(fields.map((field) => field.name));
    return keys.every((key) => {
      if (names.has(key)) return true;
      if (rest) return this.#visitAt(this.#namesKeys ? key : HIDDEN_KEY, own(object, key), rest);
      return this.#report("unknown_key", () => "is not a known field", undefined, [key]);
    });
  }
}
