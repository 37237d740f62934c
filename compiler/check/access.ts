import type * as Syntax from "../../grammar/syntax.ts";
import type { Field, ObjectShape, Shape } from "../../runtime/shape.ts";
import { noFields, patternAsValue, undeclaredField, unguardedRead, unknownField } from "../diagnostics/expressions.ts";
import { closest } from "../diagnostics/suggest.ts";
import type { Expr } from "../ir/expression.ts";
import { ANY, mayBeAbsent, unionOf } from "../shapes.ts";
import { checkExpr, expectKind } from "./expressions.ts";
import { fieldPath, type Read } from "./facts.ts";
import { methodNames } from "./methods.ts";
import { currentType } from "./narrowing.ts";
import type { Scope } from "./scope.ts";
import { describe, sourceAt } from "./scope.ts";
import { failed, type Typed, type Value } from "./typed.ts";

// Throughout, `guarded` means that the path is under `has`, `present` or `??`, where it may be absent.

export function checkReference(node: Syntax.ExprOf<"reference">, scope: Scope, guarded: boolean): Typed {
  const { name, span } = node;
  const { compilation } = scope;
  compilation.tables.scopes.set(node, scope);
  const variable = scope.variable(name);
  if (!variable) return checkConstant(node, scope);
  const { definition, value, reads = [], height = 0 } = variable;
  definition.used = true;
  compilation.tables.symbols.set(node, definition);
  compilation.reach(height, span);
  for (const read of reads) {
    const isTested = guarded && value.path.startsWith(fieldPath(read.parent.path, read.field));
    if (!isTested && !isKnownPresent(read, scope)) scope.reportUnguarded(read);
  }
  // Spelled out, since spreading an object here is the slowest step of the whole check.
  const { declared = value.type, path, parent, uncertain, scalar, items, ifTrue, ifFalse } = value;
  const expr: Expr = { kind: "variable", name, span };
  return { type: typeWhereUsed(value, scope), declared, path, parent, uncertain, scalar, items, ifTrue, ifFalse, expr };
}

function checkConstant(node: Syntax.ExprOf<"reference">, scope: Scope): Typed {
  const { name, span } = node;
  const others = scope.module.entries.has(name) ? [] : ["true", "false", "null", ...scope.visible().keys()];
  const global = scope.global(node, ["const"], { noun: "value", others });
  const checked = global?.checked(span);
  if (!global || !checked) return failed(span);
  const { type, scalar, items, pattern } = checked;
  if (pattern) scope.report(patternAsValue(span));
  return { type, scalar, items, expr: { kind: "constant", ref: global.id, span } };
}

interface Lookup {
  readonly shapes: Shape[];
  readonly fields: Field[];
  /** The objects that have no such field, and those of them that take any key. */
  readonly lacking: ObjectShape[];
  readonly open: ObjectShape[];
}

function lookUp(owner: Shape, name: string, { types }: Scope): Lookup {
  const found: Lookup = { shapes: [], fields: [], lacking: [], open: [] };
  for (const option of types.options(owner)) {
    if (option.kind === "any") found.shapes.push(ANY);
    if (option.kind !== "object") continue;
    const field = types.field(option, name);
    const shape = field?.shape ?? option.rest;
    if (shape) found.shapes.push(shape);
    if (field) found.fields.push(field);
    else (shape ? found.open : found.lacking).push(option);
  }
  return found;
}

function causeOfAbsence({ fields, lacking }: Lookup): "optional" | "union" | undefined {
  if (lacking.some(isDeclared)) return "union";
  return fields.some(mayBeAbsent) ? "optional" : undefined;
}

function isKnownPresent({ parent, field }: Omit<Read, "diagnostic">, scope: Scope): boolean {
  const narrowed = typeWhereUsed(parent, scope);
  if (narrowed !== parent.type && !causeOfAbsence(lookUp(narrowed, field, scope))) return true;
  return scope.facts.has(fieldPath(parent.path, field));
}

/** The type of a value that a `let` read earlier. Any step of its path may have been narrowed since. */
function typeWhereUsed(value: Value, scope: Scope): Shape {
  const { facts, types } = scope;
  const { parent } = value;
  const known = currentType(value, scope);
  if (known !== value.type || !parent || facts.size === 0) return known;
  const owner = typeWhereUsed(parent.value, scope);
  if (owner === parent.value.type) return known;
  const type = parent.field === undefined ? types.element(owner) : unionOf(lookUp(owner, parent.field, scope).shapes);
  return type === ANY ? known : type;
}

const namesIn = (objects: readonly ObjectShape[]): string[] => [
  ...new Set(objects.flatMap(({ fields }) => fields.map(({ name }) => name))),
];

/** What is known of a field, whether or not it is there. */
export function fieldOf(owner: Value, field: string, scope: Scope, found = lookUp(owner.type, field, scope)): Value {
  const type = unionOf(found.shapes);
  const isNarrowed = owner.declared !== undefined && owner.declared !== owner.type;
  const declared = isNarrowed ? unionOf(lookUp(owner.declared, field, scope).shapes) : type;
  const path = owner.path === undefined ? undefined : fieldPath(owner.path, field);
  return { type: currentType({ path, type }, scope), declared, path, parent: { value: owner, field } };
}

export function checkField(node: Syntax.Expr, owner: Typed, name: Syntax.Name, scope: Scope, guarded: boolean): Typed {
  const { span } = node;
  const { tables } = scope.compilation;
  const found = lookUp(owner.type, name.text, scope);
  const field = found.fields.find(mayBeAbsent) ?? found.fields[0];
  const definition = field && tables.fields.get(field);
  if (definition) tables.symbols.set(name, definition);
  else if (!field) reportUndeclared(owner, name, found, scope, guarded);

  const cause = found.shapes.length > 0 ? causeOfAbsence(found) : undefined;
  // Without a path no guard could be written, so the read is left to be checked when it runs.
  const read =
    cause && owner.path !== undefined ? { parent: { ...owner, path: owner.path }, field: name.text } : undefined;
  const isUnproven = read !== undefined && !isKnownPresent(read, scope);
  if (cause && isUnproven && !guarded) {
    scope.reportUnguarded({ ...read, diagnostic: unguardedRead(sourceAt(span, scope), span, cause, definition?.span) });
  }
  const { type, declared, path, parent } = fieldOf(owner, name.text, scope, found);
  const expr: Expr = { kind: "field", of: owner.expr, name: name.text, span };
  return { type, declared, path, parent, uncertain: owner.uncertain || isUnproven, expr };
}

function reportUndeclared(owner: Typed, name: Syntax.Name, found: Lookup, scope: Scope, guarded: boolean): void {
  const { shapes, lacking, open } = found;
  const ownerText = (): string => sourceAt(owner.expr.span, scope);
  if (shapes.length > 0) {
    const meant = open.length > 0 ? closest(name.text, namesIn(open.filter(isDeclared))) : undefined;
    if (meant !== undefined) scope.report(undeclaredField(name, ownerText(), meant));
    return;
  }
  const mayBeThere = lookUp(owner.declared ?? owner.type, name.text, scope).shapes.length > 0;
  if (lacking.length === 0) {
    const isNull = scope.types.kinds(owner.type).includes("null");
    if (!guarded || !isNull) scope.report(noFields(name, describe(owner.type, scope), methodNames(owner.type, scope)));
  } else if (!guarded || (!mayBeThere && lacking.some(isDeclared))) {
    scope.report(unknownField(name, ownerText(), namesIn(lacking)));
  }
}

const isDeclared = (object: ObjectShape): boolean => !("inferred" in object);

export function checkIndex(node: Syntax.ExprOf<"index">, scope: Scope, guarded: boolean): Typed {
  const { types } = scope;
  const owner = checkExpr(node.of, scope, guarded);
  if (node.index.kind === "literal" && typeof node.index.value === "string") {
    const { id, span, value } = node.index;
    return checkField(node, owner, { kind: "name", id, span, text: value }, scope, guarded);
  }
  const index = checkExpr(node.index, scope);
  const isList = types.mayBe(owner.type, ["list"]);
  const isObject = types.mayBe(owner.type, ["object"]);
  if (!isList && !isObject) expectKind(owner, ["list", "object"], scope);
  else expectKind(index, isList && isObject ? ["number", "string"] : [isList ? "number" : "string"], scope);

  const type = types.element(owner.type);
  const step = index.path ?? (index.scalar === undefined ? undefined : JSON.stringify(index.scalar));
  const path = owner.path === undefined || step === undefined ? undefined : `${owner.path}.[${step}]`;
  return {
    type: currentType({ path, type }, scope),
    declared: type,
    path,
    parent: { value: owner },
    uncertain: owner.uncertain,
    expr: { kind: "index", of: owner.expr, index: index.expr, span: node.span },
  };
}
