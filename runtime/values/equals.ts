import { Fault } from "../fault.ts";
import { MAX_DEPTH, MAX_SIZE, own, VALUE_SIZE } from "../json.ts";
import { keys } from "./collections.ts";
import { Fraction } from "./fraction.ts";
import { describe, kindOf } from "./kind.ts";

type Fields = Readonly<Record<string, unknown>>;

export const tooLargeToCompare = (): Fault => new Fault("the values are circular, too deep or too large to compare");

export const cannotCompare = (a: unknown, b: unknown): Fault =>
  new Fault(`cannot compare ${describe(a)} with ${describe(b)}`);

/** It carries on past a difference, so that no order of keys or items can hide an error. */
class Comparison {
  readonly #leftNullable: boolean;
  readonly #rightNullable: boolean;
  #size = 0;

  constructor(leftNullable: boolean, rightNullable: boolean) {
    this.#leftNullable = leftNullable;
    this.#rightNullable = rightNullable;
  }

  values(a: unknown, b: unknown, depth: number): boolean | Fault {
    this.#size += VALUE_SIZE;
    if (depth > MAX_DEPTH || this.#size > MAX_SIZE) return tooLargeToCompare();
    const kind = kindOf(a);
    const otherKind = kindOf(b);
    if (!kind || !otherKind) return cannotCompare(a, b);
    if (kind !== otherKind) {
      return (a === null && this.#leftNullable) || (b === null && this.#rightNullable) ? false : cannotCompare(a, b);
    }
    if (kind === "list") return this.#lists(a as unknown[], b as unknown[], depth);
    if (kind === "object") return this.#objects(a as Fields, b as Fields, depth);
    return a instanceof Fraction && b instanceof Fraction ? a.rational.equals(b.rational) : a === b;
  }

  #lists(a: readonly unknown[], b: readonly unknown[], depth: number): boolean | Fault {
    let same = a.length === b.length;
    for (let index = 0; index < a.length && index < b.length; index++) {
      const result = this.values(a[index], b[index], depth + 1);
      if (result instanceof Fault) return result;
      same &&= result;
    }
    return same;
  }

  #objects(a: Fields, b: Fields, depth: number): boolean | Fault {
    const names = keys(a);
    let same = names.length === keys(b).length;
    for (const name of names) {
      const other = own(b, name);
      const result = other !== undefined && this.values(a[name], other, depth + 1);
      if (result instanceof Fault) return result;
      same &&= result;
    }
    return same;
  }
}

/** Deep equality. Different kinds at any depth are a fault, except for a null on a side that is nullable. */
export function equals(a: unknown, b: unknown, leftNullable = false, rightNullable = false): boolean | Fault {
  if (typeof a === "string" ? typeof b === "string" : Number.isFinite(a) && Number.isFinite(b)) return a === b;
  return new Comparison(leftNullable, rightNullable).values(a, b, 0);
}
