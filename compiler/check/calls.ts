import type { Span } from "../../grammar/diagnostic.ts";
import type * as Syntax from "../../grammar/syntax.ts";
import { Fault } from "../../runtime/fault.ts";
import type { Shape } from "../../runtime/shape.ts";
import { BUILTINS, type Builtin, type BuiltinName, LAMBDA_METHODS, resultOf } from "../builtins/index.ts";
import { noSessionHere } from "../diagnostics/agents.ts";
import { invalidConstant, invalidText } from "../diagnostics/expressions.ts";
import { testOnly, unknownName } from "../diagnostics/names.ts";
import { ANY, BOOL } from "../shapes.ts";
import {
  checkBuiltinArguments,
  checkCount,
  checkDeclaredArguments,
  checkValues,
  lineUnlessDeclared,
} from "./arguments.ts";
import { literalOf } from "./collections.ts";
import { both, type Facts, moved, NO_FACTS } from "./facts.ts";
import type { Global } from "./global.ts";
import { lintMatch } from "./literals.ts";
import { EXPORTED } from "./module.ts";
import { presenceTest } from "./narrowing.ts";
import { pathOf, type Scope } from "./scope.ts";
import { failed, type Typed } from "./typed.ts";
import { verdictType } from "./verdicts.ts";

type Call = Syntax.ExprOf<"call">;

export function builtinNames(form: Builtin["form"]): BuiltinName[] {
  return (Object.keys(BUILTINS) as BuiltinName[]).filter((name) => BUILTINS[name].form === form);
}

export function checkCall(node: Call, scope: Scope): Typed {
  const { name, span } = node;
  const declared = scope.module.entries.get(name.text)?.global?.node.kind;
  // A function of the policy's own wins over a built-in, so that a new built-in never changes an old policy.
  if (declared === undefined || declared === "const" || declared === "type") {
    if (name.text === "has" || name.text === "present") return checkPresence(node, name.text, scope);
    if (name.text === "json" || name.text === "yaml") return checkFixture(node, scope);
    const builtin = builtinNames("function").find((each) => each === name.text);
    if (builtin)
      return applyBuiltin(builtin, checkBuiltinArguments(node, BUILTINS[builtin].params, scope), span, scope);
  }
  const isMethod = [...builtinNames("method"), ...Object.keys(LAMBDA_METHODS)].includes(name.text);
  if (isMethod && !scope.module.entries.has(name.text)) {
    scope.report(unknownName(name, "function", `it is a method: write \`x.${name.text}(…)\``));
    return failed(span);
  }
  const others = ["has", "present", ...builtinNames("function")];
  const callee = scope.global(name, ["fn", "extern", ...EXPORTED], { others });
  if (callee) return checkDeclaredCall(node, callee, scope);
  checkValues(node, scope, true);
  return failed(span);
}

function checkDeclaredCall(node: Call, callee: Global, scope: Scope): Typed {
  const { name, span } = node;
  const call = (args: Typed[]) => ({ kind: "call", ref: callee.id, args: args.map(({ expr }) => expr), span }) as const;
  if (callee.node.kind !== "fn" && callee.node.kind !== "extern") {
    const help = callee.node.kind === "ruleset" ? `to apply its rules, write \`include ${name.text}(…)\`` : undefined;
    const isDecision = scope.inAgent && callee.node.kind === "commands";
    if (isDecision) checkCount(node, 1, 2, scope);
    else if (!scope.inTest) scope.report(testOnly(name, help));
    const declaration = scope.inTest || isDecision ? callee.checked(name.span)?.declaration : undefined;
    const args = checkValues(node, scope);
    const expr = { ...call(args), ...(isDecision && lineUnlessDeclared(args, scope)) };
    return { type: verdictType(declaration, scope.compilation.declarations), expr };
  }
  const checked = callee.checked(name.span);
  if (!checked || !("params" in checked.declaration)) return failed(span);
  const args = checkDeclaredArguments(node, checked.declaration.params, scope);
  if (checked.sessionNames && !scope.onSession) scope.report(noSessionHere(name));
  if (checked.sessionNames) scope.onSession?.(checked.sessionNames);
  const { params } = callee.node;
  // What a function's body shows of its parameters, a call shows of its arguments.
  const atCall = (facts: Facts = NO_FACTS): Facts =>
    params.reduce((known, param, index) => {
      const path = args[index]?.path;
      return path === undefined ? known : both(known, moved(facts, pathOf(param.name), path, param.type !== undefined));
    }, NO_FACTS);
  return { type: checked.type, ifTrue: atCall(checked.ifTrue), ifFalse: atCall(checked.ifFalse), expr: call(args) };
}

function checkPresence(node: Call, kind: "has" | "present", scope: Scope): Typed {
  checkCount(node, 1, 1, scope);
  const [value = failed(node.span)] = checkValues(node, scope, true);
  return {
    type: BOOL,
    ...presenceTest(value, kind === "has", scope),
    expr: { kind, path: value.expr, span: node.span },
  };
}

function checkFixture(node: Call, scope: Scope): Typed {
  const { name, span } = node;
  const [file] = checkBuiltinArguments(node, [{ name: "path", kinds: ["string"] }], scope);
  if (!scope.inTest) {
    scope.report(testOnly(name, "write the value as a `const`, or pass it in the state"));
  } else if (typeof file?.scalar === "string") {
    if (!scope.compilation.readsFixtures) return failed(span);
    const expr = scope.compilation.readJson({ value: file.scalar, span: file.expr.span }, (json) =>
      literalOf(json, span),
    );
    if (expr) return { type: ANY, expr };
  } else if (file) {
    scope.report(invalidConstant(file.expr.span, "the path of a fixture is a plain string"));
  }
  return failed(span);
}

/** A method's receiver is its first argument. */
export function applyBuiltin(name: BuiltinName, args: readonly Typed[], span: Span, scope: Scope): Typed {
  const [first = failed(span)] = args;
  const builtin = BUILTINS[name];
  for (const [at, { scalar, expr }] of args.entries()) {
    const format = builtin.params[at]?.format;
    if (format && typeof scalar === "string" && format.read(scalar) instanceof Fault)
      scope.report(invalidText(expr.span, scalar, format));
  }
  if (builtin.searches && args[1]) lintMatch(first, args[1], scope);
  const type = resultType(builtin, first.type, scope);
  return { type, expr: { kind: "builtin", name, args: args.map(({ expr }) => expr), span } };
}

export function resultType(builtin: Builtin, first: Shape, { types }: Scope): Shape {
  const type = resultOf(builtin, first, {
    element: (shape) => types.element(shape),
    mayBe: (shape, kind) => types.mayBe(shape, [kind]),
  });
  // A field that a result seldom lacks, such as a URL's port, needs no guard. Reading it may still be an error.
  return type.kind === "object" ? { ...type, fields: type.fields.map(({ name, shape }) => ({ name, shape })) } : type;
}
