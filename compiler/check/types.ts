import type { Kind } from "../../runtime/json.ts";
import type { Field, ObjectShape, Shape } from "../../runtime/shape.ts";
import { ANY, BOOL, INT, kindOf, NUMBER, type Option, PLAIN, STRING, unionOf } from "../shapes.ts";

export const PRIMITIVES: ReadonlyMap<string, Shape> = new Map(
  Object.entries({ string: STRING, number: NUMBER, int: INT, bool: BOOL, any: ANY }),
);

/** What `is` can test for. */
export const SHAPE_OF_KIND = {
  string: STRING,
  number: NUMBER,
  int: INT,
  bool: BOOL,
  null: PLAIN.null,
  list: PLAIN.list,
  object: PLAIN.object,
};

/** The type of an object literal. No contract stands behind it, so asking for a key that it lacks is no slip. */
export interface InferredObject extends ObjectShape {
  readonly inferred: true;
}

/** Questions about types. Each follows named types, which may be recursive. */
export class Types {
  readonly #named = new Map<string, () => Shape>();
  readonly #fields = new WeakMap<ObjectShape, ReadonlyMap<string, Field>>();

  define(id: string, shape: () => Shape): void {
    this.#named.set(id, shape);
  }

  include(other: Types): void {
    for (const [id, shape] of other.#named) this.define(id, shape);
  }

  named(id: string): Shape {
    return this.#named.get(id)?.() ?? ANY;
  }

  options(shape: Shape): Option[] {
    const target = shape.kind === "named" ? this.named(shape.ref) : shape;
    if (target.kind !== "union" && target.kind !== "named") return [target];
    return this.#reachable(target, () => []);
  }

  /** The options of a shape, and of whatever `inside` finds in each. */
  #reachable(shape: Shape, inside: (option: Option) => readonly Shape[]): Option[] {
    const options: Option[] = [];
    const seen = new Set([shape]);
    for (const each of seen) {
      if (each.kind === "named") {
        seen.add(this.named(each.ref));
        continue;
      }
      if (each.kind !== "union") options.push(each);
      for (const next of each.kind === "union" ? each.options : inside(each)) seen.add(next);
    }
    return options;
  }

  /** Whether a value of this type can be of one of these kinds. */
  mayBe(shape: Shape, kinds: readonly (Kind | "any")[]): boolean {
    if (kinds.includes("any")) return true;
    return this.options(shape).some((option) => option.kind === "any" || kinds.includes(kindOf(option)));
  }

  kinds(shape: Shape): (Kind | "any")[] {
    return [...new Set(this.options(shape).map(kindOf))];
  }

  /** Whether the type names `null`, at any depth. */
  holdsNull(shape: Shape): boolean {
    const inside = (option: Option): Shape[] => (option.kind === "list" ? [option.item] : valuesIn(option));
    return this.#reachable(shape, inside).some(({ kind }) => kind === "null");
  }

  /** The options that pass; the very same shape if all do, so that it keeps its name. */
  filter(shape: Shape, keep: (option: Option) => boolean): Shape {
    const options = this.options(shape);
    const kept = options.filter(keep);
    return kept.length === options.length ? shape : unionOf(kept);
  }

  item(list: Shape): Shape {
    return unionOf(
      this.options(list).flatMap((option) => (option.kind === "list" ? option.item : option.kind === "any" ? ANY : [])),
    );
  }

  /** The type of an object's values, whatever the key. */
  value(object: Shape): Shape {
    return unionOf(this.options(object).flatMap((option) => (option.kind === "any" ? ANY : valuesIn(option))));
  }

  /** What indexing can give. */
  element(owner: Shape): Shape {
    const items = this.mayBe(owner, ["list"]) ? [this.item(owner)] : [];
    return unionOf(this.mayBe(owner, ["object"]) ? [...items, this.value(owner)] : items);
  }

  field(object: ObjectShape, name: string): Field | undefined {
    const byName = this.#fields.get(object) ?? new Map(object.fields.map((field) => [field.name, field]));
    this.#fields.set(object, byName);
    return byName.get(name);
  }
}

function valuesIn(option: Option): Shape[] {
  if (option.kind !== "object") return [];
  return [...option.fields.map(({ shape }) => shape), ...(option.rest ? [option.rest] : [])];
}
