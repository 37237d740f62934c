import type { Span } from "../grammar/diagnostic.ts";
import type { Externs } from "../runtime/types.ts";
import { ITERATIONS, isMapping } from "./builtins/index.ts";
import type { ResultClause } from "./ir/agent.ts";
import type { Expr } from "./ir/expression.ts";
import type { Declaration, Extern, Program } from "./ir/program.ts";
import { ANY } from "./shapes.ts";

/** A test that is not made of others by `and`, `or`, `not` or `? :`. */
interface Condition {
  readonly expr: Expr;
  /** The id of the declaration in which it was found. Inherited rules are found in each heir. */
  readonly declaration: string;
}

interface Watched {
  readonly program: Program;
  readonly conditions: readonly Condition[];
  /** What the program needs beside the policy's own extern functions. */
  externs(onReach: (condition: number, truth: boolean) => void): Externs;
}

/** No policy can declare it, since it is not a name. */
const WATCH = "(watch)";

const watcher = (span: Span): Extern => ({
  kind: "extern",
  id: WATCH,
  name: WATCH,
  params: [{ name: "condition" }, { name: "truth" }],
  result: ANY,
  span,
});

/** The keys of the IR under which a test stands. Under `operand` and `operands` only for `not`, `and` and `or`. */
function holdsTests(node: Partial<Expr | ResultClause>, key: string): boolean {
  if (node.kind === "iterate" && node.name && key === "body")
    return !isMapping(node.name) && ITERATIONS[node.name].body === "bool";
  if (node.kind === "and" || node.kind === "or" || node.kind === "not") return key.startsWith("operand");
  if (node.kind === "fails") return key === "value";
  return key === "when" || key === "require" || key === "condition";
}

/** They hold no expression, or the author's own JSON. */
const OPAQUE = new Set(["span", "shape", "schema", "result", "returns", "message"]);

/**
 * The program with each condition passed through an extern function, which tells that it was reached and what it gave.
 * It decides as the plain program does, but its hashes and default messages differ.
 */
export function watchConditions(program: Program, isWanted = (_: Declaration): boolean => true): Watched {
  const conditions: Condition[] = [];

  function watch(expr: Expr, declaration: string): Expr {
    const { span } = expr;
    if (expr.kind === "conditional") {
      const part = (key: "condition" | "ifTrue" | "ifFalse"): Expr => watch(expr[key], declaration);
      return { ...expr, condition: part("condition"), ifTrue: part("ifTrue"), ifFalse: part("ifFalse") };
    }
    // `a not in b` is written as one test.
    const isNotIn = expr.kind === "not" && expr.operand.span.start === span.start;
    if (!isNotIn && ["and", "or", "not", "literal"].includes(expr.kind)) return rewrite(expr, declaration);
    const position: Expr = { kind: "literal", value: conditions.push({ expr, declaration }) - 1, span };
    const inner = isNotIn ? { ...expr, operand: rewrite(expr.operand, declaration) } : rewrite(expr, declaration);
    return { kind: "call", ref: WATCH, args: [position, inner], span };
  }

  function rewrite<Part>(part: Part, declaration: string): Part {
    if (typeof part !== "object" || part === null) return part;
    if (Array.isArray(part)) return part.map((item) => rewrite(item, declaration)) as Part;
    const entries = Object.entries(part).map(([key, value]) => {
      if (!value || OPAQUE.has(key)) return [key, value];
      if (!holdsTests(part, key)) return [key, rewrite(value, declaration)];
      return [key, Array.isArray(value) ? value.map((test) => watch(test, declaration)) : watch(value, declaration)];
    });
    return Object.fromEntries(entries);
  }

  const declarations = program.declarations.map((it) =>
    it.kind !== "const" && isWanted(it) ? rewrite(it, it.id) : it,
  );
  const [first] = declarations;
  return {
    program: { ...program, declarations: first ? [watcher(first.span), ...declarations] : [] },
    conditions,
    externs: (onReach) => ({
      [WATCH](condition: number, truth: unknown) {
        if (typeof truth === "boolean") onReach(condition, truth);
        return truth;
      },
    }),
  };
}
