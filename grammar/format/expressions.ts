import { builders } from "prettier/doc";
import type * as Syntax from "../syntax.ts";
import type { Cursor, Doc } from "./cursor.ts";
import { block, bracketed, commaSeparated, enclosed, printToken } from "./layout.ts";

const { group, hardline, indent, line, softline } = builders;

/** A list of literals no longer than this is packed like text. */
const SHORT_LITERAL = 40;

/** A chain of this many method calls breaks before each dot. */
const LONG_CHAIN = 3;

type Printable = Syntax.Argument | Syntax.Spread | Syntax.Entry | Syntax.Alternatives;

export const printExpr = (node: Printable, cursor: Cursor): Doc => print(node, cursor, indent);

/** For an expression that starts its own line when it breaks, so that its operands line up. */
const printAligned = (node: Syntax.Expr, cursor: Cursor): Doc => print(node, cursor, (doc) => doc);

function print(node: Printable, cursor: Cursor, hang: (doc: Doc) => Doc): Doc {
  const operation = ([first, ...others]: readonly Syntax.Expr[], words = 1): Doc => {
    const head = printExpr(first as Syntax.Expr, cursor);
    const isLogic = node.kind === "and" || node.kind === "or";
    const last = others.length === 1 && !isLogic ? others[0] : undefined;
    if (last && staysOnLine(last)) return [head, " ", cursor.words(words), printExpr(last, cursor)];
    const tail = others.map((each) => [cursor.gap(line), cursor.words(words), printExpr(each, cursor)]);
    return group(hang([head, tail]));
  };

  switch (node.kind) {
    case "literal":
    case "reference":
    case "regex":
      return cursor.token();
    case "group":
      return enclosed(cursor, softline, () => printAligned(node.inner, cursor));
    case "list":
      return bracketed(node.items, cursor, printExpr, node.items.every(isShortLiteral));
    case "object":
      return bracketed(node.entries, cursor, printExpr);
    case "alternatives":
      return [cursor.words(), block(node.entries, cursor, (entry) => [printExpr(entry, cursor), ","])];
    case "entry":
      if (node.key.span.start === node.value.span.start) return cursor.token();
      return [cursor.joined(2), " ", printExpr(node.value, cursor)];
    case "spread":
      return [cursor.token(), printExpr(node.value, cursor)];
    case "member":
    case "index":
    case "method":
      return printChain(node, cursor);
    case "call":
      return [cursor.token(), printArguments(node.args, cursor)];
    case "lambda":
      return [printLambdaHead(node, cursor), " ", printExpr(node.body, cursor)];
    case "not":
      return [cursor.words(), printExpr(node.operand, cursor)];
    case "negate":
      return [cursor.token(), printExpr(node.operand, cursor)];
    case "is":
      return [printExpr(node.operand, cursor), " ", cursor.words(), cursor.token()];
    case "matches":
      return [printExpr(node.operand, cursor), " ", cursor.words(), printExpr(node.pattern, cursor)];
    case "and":
    case "or":
    case "compare":
      return operation(node.operands);
    case "in":
      return operation([node.item, node.collection], node.negated ? 2 : 1);
    case "fallback":
      return operation([node.path, node.otherwise]);
    case "arithmetic":
      return operation(termsOf(node));
    case "conditional": {
      const branch = (value: Syntax.Expr): Doc => [cursor.gap(line), cursor.words(), printExpr(value, cursor)];
      return group([printExpr(node.condition, cursor), indent([branch(node.ifTrue), branch(node.ifFalse)])]);
    }
  }
}

/** `= value`. A value that breaks at its operators moves below the sign first. */
export function printAssigned(value: Syntax.Expr, cursor: Cursor): Doc {
  const sign = [" ", cursor.token()];
  const hasOperators = ["and", "or", "arithmetic", "conditional"].includes(value.kind);
  if (!hasOperators) return [sign, " ", printExpr(value, cursor)];
  return [sign, group(indent([cursor.gap(line), printAligned(value, cursor)]))];
}

const isShortLiteral = (node: Printable): boolean =>
  node.kind === "negate"
    ? isShortLiteral(node.operand)
    : node.kind === "literal" && node.span.end - node.span.start <= SHORT_LITERAL;

/** Too short to be worth a line of its own, or able to break inside its own brackets. */
const staysOnLine = (node: Syntax.Expr): boolean =>
  node.kind === "list" || node.kind === "object" || isShortLiteral(node);

/** `a + b - c` as one run, so that it breaks as one. */
function termsOf({ operator, left, right }: Syntax.ExprOf<"arithmetic">): Syntax.Expr[] {
  const continues = left.kind === "arithmetic" && "+-".includes(left.operator) === "+-".includes(operator);
  return [...(continues ? termsOf(left) : [left]), right];
}

type Link = Syntax.ExprOf<"member" | "index" | "method">;

function printChain(node: Link, cursor: Cursor): Doc {
  const links: Link[] = [];
  let root: Syntax.Expr = node;
  for (; "of" in root; root = root.of) links.unshift(root);
  const isLong = links.filter(({ kind }) => kind === "method").length >= LONG_CHAIN;
  const head = printExpr(root, cursor);
  const tail = links.map((link): Doc => {
    if (link.kind === "index") return enclosed(cursor, "", () => printExpr(link.index, cursor));
    if (link.kind === "member") return cursor.joined(2);
    return [isLong ? cursor.gap(softline) : "", cursor.joined(2), printArguments(link.args, cursor)];
  });
  return isLong ? [head, group(indent(tail))] : [head, tail];
}

function printLambdaHead({ params }: Syntax.Lambda, cursor: Cursor): Doc {
  if (cursor.peek() !== "(") return [cursor.words(), cursor.token()];
  const names = enclosed(cursor, "", () => group(commaSeparated(params, cursor, printToken)));
  return [names, " ", cursor.token()];
}

/** A lone function keeps its parameters beside the bracket. */
export function printArguments(args: readonly Printable[], cursor: Cursor): Doc {
  const [lambda] = args;
  if (lambda?.kind !== "lambda" || args.length > 1) return bracketed(args, cursor, printExpr);
  const head = [cursor.token(), printLambdaHead(lambda, cursor)];
  const body = [cursor.gap(line), printAligned(lambda.body, cursor)];
  const comments = cursor.lastComments();
  return [head, group([indent([body, comments ?? ""]), comments ? hardline : softline, cursor.token()])];
}
