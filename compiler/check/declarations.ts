import type * as Syntax from "../../grammar/syntax.ts";
import { childrenOf } from "../../grammar/walk.ts";
import { patternText } from "../../runtime/contract/describe.ts";
import type { Shape } from "../../runtime/shape.ts";
import { invalidParameters } from "../diagnostics/declarations.ts";
import type { Declared, Parameter } from "../ir/program.ts";
import { importSchema } from "../schema/index.ts";
import { ANY } from "../shapes.ts";
import { checkAgent } from "./agents/index.ts";
import { sessionShape } from "./agents/session.ts";
import { checkCommands } from "./commands/index.ts";
import { constantPattern } from "./comparisons.ts";
import { checkExpr } from "./expressions.ts";
import type { Checked, NamedDeclaration } from "./global.ts";
import { checkLet } from "./rules.ts";
import { checkMembers } from "./rulesets.ts";
import type { Scope, SessionName } from "./scope.ts";
import { checkUnique } from "./scope.ts";
import { checkObjectType, checkType } from "./shapes.ts";
import { literal } from "./typed.ts";

export function checkDeclaration(node: NamedDeclaration, declared: Declared, scope: Scope): Checked {
  switch (node.kind) {
    case "const": {
      // A pattern is written out at each use, so its declaration holds only its text.
      const pattern = constantPattern(node.value, scope);
      const { expr, ...value } = pattern
        ? { type: ANY, pattern, expr: literal(patternText(pattern), node.value.span).expr }
        : checkExpr(node.value, scope);
      return { ...value, declaration: { kind: "const", ...declared, value: expr } };
    }
    case "fn":
      return checkFunction(node, declared, scope);
    case "extern": {
      const { params } = checkParameters(node.params, scope);
      const result = checkType(node.result, scope);
      return { type: result, declaration: { kind: "extern", ...declared, params, result } };
    }
    case "type": {
      const shape = checkType(node.type, scope);
      // Following the names now finds `type A = A | string`, which no value could ever be checked against.
      scope.types.options(shape);
      return { type: shape, declaration: { kind: "type", ...declared, shape } };
    }
    case "contract":
      return checkContract(node, declared, scope);
    case "ruleset": {
      if (node.params.length < 1 || node.params.length > 2) scope.report(invalidParameters(node.name));
      const { params, inner } = checkParameters(node.params, scope);
      return { type: ANY, declaration: { kind: "ruleset", ...declared, params, members: checkMembers(node, inner) } };
    }
    case "agent":
      return { type: ANY, declaration: checkAgent(node, declared, scope) };
    case "commands":
      return { type: ANY, declaration: checkCommands(node, declared, scope) };
  }
}

function sessionReferences(node: Syntax.AnyNode): Syntax.AnyNode[] {
  if (node.kind !== "reference") return childrenOf(node).flatMap(sessionReferences);
  return node.name === "session" ? [node] : [];
}

/** Unless the policy gives the name another meaning, `session` is that of the agent that calls the function. */
function checkFunction(node: NamedDeclaration & { kind: "fn" }, declared: Declared, outer: Scope): Checked {
  let sessionNames: SessionName[] | undefined;
  let scope = outer.forFunction((names) => {
    sessionNames = [...new Set([...(sessionNames ?? []), ...names])];
  });
  const references = outer.module.entries.has("session") ? [] : sessionReferences(node);
  if (references.length > 0) scope = scope.with("session", sessionShape());
  let { params, inner } = checkParameters(node.params, scope);
  checkUnique(
    node.lets.map(({ name }) => name),
    scope,
  );
  const bindings = node.lets.map((each) => {
    const checked = checkLet(each, inner);
    inner = checked.scope;
    return checked.binding;
  });
  const { expr, type, ifTrue, ifFalse } = checkExpr(node.body, inner);
  const session = scope.variable("session")?.definition;
  const readsSession = references.some((reference) => scope.compilation.tables.symbols.get(reference) === session);
  if (readsSession) sessionNames ??= [];
  const parts = { ...(bindings.length > 0 && { bindings }), ...(readsSession && { readsSession }) };
  return {
    type,
    ifTrue,
    ifFalse,
    sessionNames,
    declaration: { kind: "fn", ...declared, params, ...parts, body: expr },
  };
}

function checkParameters(nodes: readonly Syntax.Parameter[], scope: Scope): { params: Parameter[]; inner: Scope } {
  checkUnique(
    nodes.map(({ name }) => name),
    scope,
  );
  let inner = scope;
  const params = nodes.map(({ name, type }): Parameter => {
    const shape = type && checkType(type, scope);
    inner = inner.with(name, shape ?? ANY);
    return shape ? { name: name.text, shape } : { name: name.text };
  });
  return { params, inner };
}

function checkContract(
  { body, damaged }: NamedDeclaration & Syntax.Contract,
  declared: Declared,
  scope: Scope,
): Checked {
  const contract = { kind: "contract", ...declared } as const;
  if (body.kind === "object-type") {
    const shape = checkObjectType(body, scope);
    // A field may have been lost to a syntax error, and its uses are not at fault.
    const type: Shape = damaged ? { ...shape, rest: ANY } : shape;
    return { type, declaration: { ...contract, shape } };
  }
  const imported = scope.compilation.readJson(body, (schema) => ({ schema, ...importSchema(schema, declared.id) }));
  if (!imported) return { type: ANY, declaration: { ...contract, shape: ANY } };
  for (const { id, name, shape } of imported.definitions) {
    scope.types.define(id, () => shape);
    scope.compilation.declarations.push({ kind: "type", id, name, span: declared.span, shape });
  }
  return { type: imported.shape, declaration: { ...contract, shape: imported.shape, schema: imported.schema } };
}
