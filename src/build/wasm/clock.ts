import type { Expr } from "../../../compiler/ir/expression.ts";
import type { Program } from "../../../compiler/ir/program.ts";

const isMethod = (node: Partial<Expr>, names: readonly string[]): node is Extract<Expr, { kind: "method" }> =>
  node.kind === "method" && names.includes(node.name ?? "");

function readsTime(part: unknown): boolean {
  if (typeof part !== "object" || part === null) return false;
  const node: Partial<Expr> = part;
  if (node.kind === "field" && (node.name === "now" || node.name === "at")) return true;
  if (isMethod(node, ["calls", "refused"]) && isMethod(node.of, ["recent"]))
    return readsTime([node.of.of, node.of.args]);
  return isMethod(node, ["recent"]) || Object.values(part).some(readsTime);
}

/**
 * The agents that could allow too much if time stood still. A limit over `recent(…).calls(…)` would only count more,
 * but any other use of a window, of `now` or of a call's `at` needs the host's clock.
 */
export function agentsThatNeedTime({ declarations }: Program): string[] {
  const inHelper = declarations.some((declaration) => declaration.kind === "fn" && readsTime(declaration));
  return declarations.filter((it) => it.kind === "agent" && (inHelper || readsTime(it))).map(({ name }) => name);
}
