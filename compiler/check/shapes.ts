import type * as Syntax from "../../grammar/syntax.ts";
import type { Field, ObjectShape, Shape } from "../../runtime/shape.ts";
import { annotationConflict } from "../diagnostics/declarations.ts";
import { quote } from "../diagnostics/wording.ts";
import { ANY, listOf, mapOf, unionOf } from "../shapes.ts";
import { type Annotated, annotate } from "./annotations.ts";
import { checkDefault } from "./defaults.ts";
import type { Scope } from "./scope.ts";
import { checkUnique } from "./scope.ts";
import type { Definition } from "./tables.ts";
import { PRIMITIVES } from "./types.ts";

/** Lowers a written type. A named type stays a reference, so contracts may refer to one another freely. */
export function checkType(node: Syntax.Type, scope: Scope): Shape {
  return scope.compilation.descend(node.span, () => dispatch(node, scope));
}

function dispatch(node: Syntax.Type, scope: Scope): Shape {
  switch (node.kind) {
    case "named-type": {
      const primitive = PRIMITIVES.get(node.name.text);
      if (primitive) return primitive;
      const global = scope.global(node.name, ["type", "contract"], { others: PRIMITIVES.keys() });
      return global ? { kind: "named", ref: global.id } : ANY;
    }
    case "literal-type":
      return node.value === null ? { kind: "null" } : { kind: "literal", value: node.value };
    case "list-type":
      return listOf(checkType(node.item, scope));
    case "map-type":
      return mapOf(checkType(node.item, scope));
    case "union-type":
      return unionOf(node.options.map((option) => checkType(option, scope)));
    case "group-type":
      return checkType(node.inner, scope);
    case "annotated-type":
      return annotate(checkType(node.inner, scope), node.annotations, false, scope).shape;
    case "object-type":
      return checkObjectType(node, scope);
  }
}

export function checkObjectType({ members }: Syntax.ObjectType, scope: Scope): ObjectShape {
  const written = members.filter((member) => member.kind === "field");
  checkUnique(
    written.map(({ name }) => name),
    scope,
  );
  const owners = new Map(written.map(({ name }) => [name.text, name.text]));
  const fields = written.map((node) => {
    const field = checkField(node, scope);
    for (const alias of field.aliases ?? []) {
      const owner = owners.get(alias) ?? field.name;
      if (owner !== field.name)
        scope.report(
          annotationConflict(node.type.span, `${quote(alias)} already stands for the field ${quote(owner)}`),
        );
      owners.set(alias, owner);
    }
    return field;
  });
  return written.length < members.length ? { kind: "object", fields, rest: ANY } : { kind: "object", fields };
}

function checkField(node: Syntax.Field, scope: Scope): Field {
  const { name, type, doc } = node;
  const annotated: Annotated =
    type.kind === "annotated-type"
      ? annotate(checkType(type.inner, scope), type.annotations, true, scope)
      : { shape: checkType(type, scope) };
  const field: Field = {
    name: name.text,
    ...annotated,
    ...(node.optional ? { optional: true } : {}),
    ...(node.default ? { default: checkDefault(node.default, name.text, annotated.shape, scope) } : {}),
    ...(doc ? { doc } : {}),
  };
  const definition: Definition = { kind: "field", name: name.text, span: name.span, doc, type: field.shape };
  scope.compilation.tables.fields.set(field, definition);
  scope.compilation.tables.symbols.set(name, definition);
  return field;
}
