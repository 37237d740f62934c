import { Fault } from "../fault.ts";
import { isObject, MAX_DEPTH, MAX_SIZE, VALUE_SIZE } from "../json.ts";
import { keys } from "./collections.ts";
import { cannotCompare, tooLargeToCompare } from "./equals.ts";
import { Fraction } from "./fraction.ts";
import { describe, kindOf } from "./kind.ts";

/** Numbers the values that it meets, giving equal ones the same number. */
class Numbering {
  readonly #byContent = new Map<string, number>();
  #size = 0;

  of(value: unknown, depth: number): number | Fault {
    this.#size += typeof value === "string" ? VALUE_SIZE + value.length : VALUE_SIZE;
    if (depth > MAX_DEPTH || this.#size > MAX_SIZE) return tooLargeToCompare();
    const content = this.#content(value, depth);
    if (content instanceof Fault) return content;
    const number = this.#byContent.get(content) ?? this.#byContent.size;
    this.#byContent.set(content, number);
    return number;
  }

  #content(value: unknown, depth: number): string | Fault {
    if (!kindOf(value)) return new Fault(`cannot compare a value that is ${describe(value)}`);
    if (value instanceof Fraction) return value.rational.toFraction();
    if (Array.isArray(value)) return this.#join("[", value, depth);
    if (!isObject(value)) return JSON.stringify(value);
    const members = keys(value).flatMap((key) => [key, value[key]]);
    return this.#join("{", members, depth);
  }

  #join(opening: string, items: readonly unknown[], depth: number): string | Fault {
    let content = opening;
    for (const item of items) {
      const number = this.of(item, depth + 1);
      if (number instanceof Fault) return number;
      content += `${number},`;
    }
    return content;
  }
}

/** As with `==`, items of different kinds are a fault: `1` and `"1"` may well be the same id. Nulls may mix. */
export function distinct<T>(list: readonly T[]): T[] | Fault {
  if (list.findIndex((item) => typeof item !== "string") < 0 || list.findIndex((item) => !Number.isFinite(item)) < 0) {
    return [...new Set(list)];
  }
  const numbering = new Numbering();
  const sample = list.find((item) => item !== null);
  const firsts = new Map<number, T>();
  for (const item of list) {
    const number = numbering.of(item, 0);
    if (number instanceof Fault) return number;
    if (item !== null && kindOf(item) !== kindOf(sample)) return cannotCompare(sample, item);
    if (!firsts.has(number)) firsts.set(number, item);
  }
  return [...firsts.values()];
}
