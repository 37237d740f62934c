import type { Kind, Scalar } from "../../runtime/json.ts";
import type { Field, Shape } from "../../runtime/shape.ts";
import { ANY, kindOf, mayBeAbsent, type Option, shapeOfScalar, unionOf } from "../shapes.ts";
import { both, type Facts, fieldPath, NO_FACTS } from "./facts.ts";
import type { Scope } from "./scope.ts";
import type { Value } from "./typed.ts";
import type { Types } from "./types.ts";
import { SHAPE_OF_KIND } from "./types.ts";

/** What a test shows by its result. */
export type Outcomes = Pick<Value, "ifTrue" | "ifFalse">;

export function currentType({ path, type }: Value, scope: Scope): Shape {
  return (path === undefined || scope.facts.size === 0 ? undefined : scope.facts.get(path)) ?? type;
}

/** The value is there, and so is each step of the way to it. */
function reached(value: Value, type?: Shape): Facts {
  const facts = new Map<string, Shape | undefined>();
  for (let step: Value | undefined = value; step?.path !== undefined; step = step.parent?.value) {
    facts.set(step.path, step === value ? type : undefined);
  }
  return facts;
}

/** If the value is a field of a union, keeps the options whose field passes. `keep` gets no field if there is none. */
function narrowParent({ parent }: Value, scope: Scope, keep: (field: Field | undefined) => boolean): Facts {
  if (parent?.field === undefined) return NO_FACTS;
  const { types } = scope;
  const name = parent.field;
  const before = currentType(parent.value, scope);
  if (types.options(before).length < 2) return NO_FACTS;
  const after = types.filter(before, (option) => {
    if (option.kind !== "object") return option.kind === "any" || keep(undefined);
    return keep(types.field(option, name) ?? (option.rest && { name, shape: option.rest, optional: true }));
  });
  return after === before || after === ANY ? NO_FACTS : reached(parent.value, after);
}

/** `has(x)`. With `exact`, a false result proves that the value is absent or null. */
export function presenceTest(value: Value, exact: boolean, scope: Scope): Outcomes {
  const owners = narrowParent(value, scope, (field) => field !== undefined);
  const mayLack = (field?: Field): boolean => !field || mayBeAbsent(field) || scope.types.mayBe(field.shape, ["null"]);
  // The test also fails when the parent itself is absent.
  const parentIsThere = !value.parent?.value.uncertain;
  return {
    ifTrue: both(owners, reached(value)),
    ifFalse: exact && parentIsThere ? narrowParent(value, scope, mayLack) : undefined,
  };
}

/** `x is string` */
export function kindTest(value: Value, tested: Kind | "int", scope: Scope): Outcomes {
  const { types } = scope;
  const kind = tested === "int" ? "number" : tested;
  const passing = types.options(value.type).flatMap((option) => {
    if (option.kind === "any") return SHAPE_OF_KIND[tested];
    return kindOf(option) === kind ? option : [];
  });
  const owners = narrowParent(value, scope, (field) => field !== undefined && types.mayBe(field.shape, [kind]));
  const failing = types.filter(value.type, (option) => kindOf(option) !== tested);
  return { ifTrue: both(owners, reached(value, unionOf(passing))), ifFalse: reached(value, failing) };
}

/** `x.tag == "a"` and `x.tag in ["a", "b"]` */
export function tagTest(value: Value, tags: readonly Scalar[], scope: Scope): Outcomes {
  const optionsOf = (field?: Field): Option[] => (field ? scope.types.options(field.shape) : []);
  const isTag = (option: Option): boolean =>
    option.kind === "null" ? tags.includes(null) : option.kind === "literal" && tags.includes(option.value);
  return {
    ifTrue: narrowParent(value, scope, (field) =>
      optionsOf(field).some((option) => tags.some((tag) => admits(option, tag))),
    ),
    ifFalse: narrowParent(value, scope, (field) => !optionsOf(field).every(isTag)),
  };
}

export function admits(option: Option, value: Scalar): boolean {
  if (option.kind === "literal") return option.value === value;
  return option.kind === "any" || option.kind === shapeOfScalar(value).kind;
}

/** Writes the facts about a path into its type, so that they outlive the variable: `items.filter(x => has(x.a))`. */
export function refine(shape: Shape, path: string, facts: Facts, types: Types): Shape {
  if (!facts.has(path)) return shape;
  const refineField = (field: Field): Field => {
    const inner = fieldPath(path, field.name);
    return facts.has(inner)
      ? { ...field, optional: undefined, shape: refine(field.shape, inner, facts, types) }
      : field;
  };
  const refineOption = (option: Option): Shape =>
    option.kind === "object" ? { ...option, fields: option.fields.map(refineField) } : option;
  return unionOf(types.options(facts.get(path) ?? shape).map(refineOption));
}
