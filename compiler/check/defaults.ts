import type * as Syntax from "../../grammar/syntax.ts";
import { fits, type Schema, violations } from "../../runtime/contract/index.ts";
import { isObject, type Json, own } from "../../runtime/json.ts";
import type { Field, Shape } from "../../runtime/shape.ts";
import { invalidDefault } from "../diagnostics/declarations.ts";
import { constantValue } from "./constants.ts";
import type { Scope } from "./scope.ts";
import type { Types } from "./types.ts";

/** Computes a field's default. Whether it fits is checked once every type of the file is known. */
export function checkDefault(node: Syntax.Expr, name: string, shape: Shape, scope: Scope): Json {
  const value = constantValue(node, scope);
  if (value === undefined) return null;
  scope.module.afterwards.push((definitions) => {
    const schema: Schema = { name, root: shape, definitions, is: () => false };
    const [violation] = violations(schema, value, shape, { path: name });
    if (violation) scope.report(invalidDefault(node.span, name, violation.message));
    else if (neverEnds(value, schema, scope.types)) {
      scope.report(invalidDefault(node.span, name, "filling in the defaults inside it would never end"));
    }
  });
  return value;
}

/** As with `contract Node { next: Node = {} }`. */
function neverEnds(root: Json, schema: Schema, types: Types): boolean {
  const isFilling = new Map<Field, boolean>();
  const inDefault = (field: Field): boolean => {
    if (field.default === undefined || isFilling.has(field)) return isFilling.get(field) ?? false;
    isFilling.set(field, true);
    const endless = inValue(field.default, field.shape);
    isFilling.set(field, endless);
    return endless;
  };
  const inValue = (value: unknown, shape: Shape): boolean => {
    const option = types.options(shape).find((each) => fits(schema, value, each));
    if (option?.kind === "list" && Array.isArray(value)) return value.some((item) => inValue(item, option.item));
    if (option?.kind !== "object" || !isObject(value)) return false;
    const inEntry = ([key, entry]: [string, unknown]): boolean => {
      const inner = types.field(option, key)?.shape ?? option.rest;
      return inner !== undefined && inValue(entry, inner);
    };
    const absent = option.fields.filter(({ name }) => own(value, name) === undefined);
    return Object.entries(value).some(inEntry) || absent.some(inDefault);
  };
  return inValue(root, schema.root);
}
