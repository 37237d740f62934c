import type * as Syntax from "../../grammar/syntax.ts";
import type { Shape } from "../../runtime/shape.ts";
import {
  BUILTINS,
  type Builtin,
  ITERATIONS,
  type IterationName,
  isMapping,
  LAMBDA_METHODS,
  MAPPINGS,
  type MappingName,
} from "../builtins/index.ts";
import type { Help } from "../diagnostics/catalogue.ts";
import { lambdaNeeded, unknownMethod } from "../diagnostics/expressions.ts";
import { didYouMean } from "../diagnostics/suggest.ts";
import type { Expr, HostMethod, HostObject } from "../ir/expression.ts";
import { BOOL, INT, listOf } from "../shapes.ts";
import { checkBuiltinArguments } from "./arguments.ts";
import { applyBuiltin, builtinNames, resultType } from "./calls.ts";
import { checkCondition, checkExpr, checkKind, expectKind } from "./expressions.ts";
import { NO_FACTS } from "./facts.ts";
import { refine } from "./narrowing.ts";
import { checkUnique, pathOf, type Scope } from "./scope.ts";
import { failed, type Typed } from "./typed.ts";

type Method = Syntax.ExprOf<"method">;

/** A method that takes constants, on which the type of its result depends. */
export interface CheckedMethod extends HostMethod {
  /** For an editor to offer. */
  readonly choices: readonly string[];
  check(args: readonly Typed[], scope: Scope): { readonly type: Shape; readonly args: readonly Typed[] };
}

export function hostMethods(receiver: Shape, { types }: Pick<Scope, "types">): HostObject["methods"] {
  return types.options(receiver).find((option): option is HostObject => "methods" in option)?.methods ?? {};
}

/** The methods that a value of this type may have. */
export function methodNames(receiver: Shape, scope: Pick<Scope, "types">): string[] {
  const { types } = scope;
  return [
    ...Object.keys(hostMethods(receiver, scope)),
    ...builtinNames("method").filter((name) => types.mayBe(receiver, BUILTINS[name].params[0]?.kinds ?? [])),
    ...(types.mayBe(receiver, ["list"]) ? Object.keys(LAMBDA_METHODS) : []),
  ];
}

export function checkMethod(node: Method, scope: Scope): Typed {
  const { name, span } = node;
  const receiver = checkExpr(node.of, scope);
  const supplied = hostMethods(receiver.type, scope);
  const host = Object.hasOwn(supplied, name.text) ? supplied[name.text] : undefined;
  if (host) {
    const given = checkBuiltinArguments(node, host.params, scope);
    const { type, args } =
      "check" in host ? (host as CheckedMethod).check(given, scope) : { type: host.result, args: given };
    return {
      type,
      expr: host.lower(
        receiver.expr,
        args.map(({ expr }) => expr),
        span,
      ),
    };
  }
  if (Object.hasOwn(LAMBDA_METHODS, name.text))
    return checkIteration(node, expectKind(receiver, ["list"], scope), scope);
  const builtin = builtinNames("method").find((each) => each === name.text);
  if (builtin) {
    const [self, ...params]: Builtin["params"] = BUILTINS[builtin].params;
    const checked = expectKind(receiver, self?.kinds ?? [], scope, self?.help);
    return applyBuiltin(builtin, [checked, ...checkBuiltinArguments(node, params, scope)], span, scope);
  }
  scope.report(unknownMethod(name, helpFor(name.text, receiver.type, scope)));
  return failed(span);
}

function helpFor(method: string, receiver: Shape, scope: Scope): Help | undefined {
  if (builtinNames("function").some((each) => each === method)) return `it is a function: write \`${method}(x)\``;
  if (scope.onSession && ["calls", "succeeded", "refused", "recent", "marked", "trusts"].includes(method))
    return `write \`session.${method}(…)\`; a \`fn\` reads \`session\` without a parameter for it`;
  return didYouMean(method, methodNames(receiver, scope));
}

/** The scope of a loop's body. */
export function withItem(scope: Scope, list: Shape, item: Syntax.Name, index?: Syntax.Name): Scope {
  const inner = scope.with(item, scope.types.item(list));
  if (!index) return inner;
  checkUnique([item, index], scope);
  return inner.with(index, INT);
}

function checkIteration(node: Method, list: Typed, scope: Scope): Typed {
  const { types } = scope;
  const [lambda, ...surplus] = node.args;
  const [item, index, third] = lambda?.kind === "lambda" ? lambda.params : [];
  if (lambda?.kind !== "lambda" || !item || third || surplus.length > 0) {
    scope.report(lambdaNeeded(node.name));
    return failed(node.span);
  }
  const name = node.name.text as IterationName | MappingName;
  const inner = withItem(scope, list.type, item, index);
  const names = { item: item.text, ...(index ? { index: index.text } : {}) };
  const iterate = (body: Typed): Expr => ({
    kind: "iterate",
    name,
    list: list.expr,
    ...names,
    body: body.expr,
    span: node.span,
  });
  if (isMapping(name)) {
    const { body: kinds, finish } = MAPPINGS[name];
    const body = checkKind(lambda.body, inner, kinds);
    const first = BUILTINS[finish].params.length > 1 ? list.type : listOf(body.type);
    return { type: resultType(BUILTINS[finish], first, scope), expr: iterate(body) };
  }
  const { body: wanted, result } = ITERATIONS[name];
  const body = (wanted === "bool" ? checkCondition : checkExpr)(lambda.body, inner);
  const passing = refine(types.item(list.type), pathOf(item), body.ifTrue ?? NO_FACTS, types);
  const type = { bool: BOOL, int: INT, item: passing, receiver: listOf(passing), bodies: listOf(body.type) }[result];
  return { type, expr: iterate(body) };
}
