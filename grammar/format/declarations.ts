import { builders } from "prettier/doc";
import type * as Syntax from "../syntax.ts";
import type { Cursor, Doc } from "./cursor.ts";
import { printArguments, printAssigned, printExpr } from "./expressions.ts";
import { block, bracketed, printToken, wrapped } from "./layout.ts";
import { printFields, printType } from "./types.ts";

const { group, hardline, indent, line } = builders;

/** Whatever starts a line. */
type Statement =
  | Syntax.Declaration
  | Syntax.CommandsMember
  | Syntax.Clause
  | Syntax.ProgramClause
  | Syntax.AgentMember
  | Syntax.Expect;

export function printStatement(node: Statement, cursor: Cursor): Doc {
  const body = (members: readonly Statement[]): Doc => block(members, cursor, printStatement);
  const names = (items: readonly unknown[]): Doc => wrapped(items, cursor, printToken);
  const signature = (params: readonly Syntax.Parameter[]): Doc => [
    cursor.words(),
    cursor.token(),
    bracketed(params, cursor, printParameter),
  ];
  const optionalParameters = (params: readonly Syntax.Parameter[]): Doc =>
    cursor.peek() === "(" ? bracketed(params, cursor, printParameter) : "";

  switch (node.kind) {
    case "import":
      return [cursor.words(), bracketed(node.names, cursor, printImported), " ", cursor.words(), cursor.token()];
    case "const":
    case "let":
      return [cursor.words(), cursor.token(), printAssigned(node.value, cursor)];
    case "fn": {
      if (node.lets.length === 0) return [signature(node.params), printAssigned(node.body, cursor)];
      const head = [signature(node.params), " ", cursor.token()];
      const lets = node.lets.map((each) => [cursor.gap(hardline), printStatement(each, cursor)]);
      return [head, indent([lets, cursor.gap(hardline, "kept"), printExpr(node.body, cursor)])];
    }
    case "extern":
      return [cursor.words(), signature(node.params), cursor.words(), printType(node.result, cursor)];
    case "type":
      return [cursor.words(3), printType(node.type, cursor)];
    case "contract":
      if (node.body.kind === "literal") return [cursor.words(3), cursor.token()];
      return [cursor.words(2), printFields(node.body, cursor, hardline)];
    case "ruleset":
      return [signature(node.params), " ", body(node.members)];
    case "commands":
      return [
        cursor.words(2),
        node.parents.length > 0 ? [cursor.words(), names(node.parents), " "] : "",
        body(node.members),
      ];
    case "agent":
      return [
        cursor.words(),
        cursor.token(),
        optionalParameters(node.params),
        node.parents.length > 0 ? [" ", cursor.words(), names(node.parents)] : "",
        " ",
        body(node.members),
      ];
    case "tool":
      return [cursor.words(), names(node.names), optionalParameters(node.params), " ", body(node.members)];
    case "after":
      return [cursor.words(), body(node.members)];
    case "marks": {
      const { labels, when } = node;
      return group([cursor.words(), names(labels), when ? printTail(cursor, () => printExpr(when, cursor)) : ""]);
    }
    case "fails":
      return [cursor.words(2), printExpr(node.condition, cursor)];
    case "trusts":
    case "redact":
      return [cursor.words(), wrapped(node.values, cursor, printExpr)];
    case "program":
      return [cursor.words(), names(node.names), " ", body(node.clauses)];
    case "test":
      return [cursor.words(2), body(node.steps)];
    case "rule":
      return [cursor.words(node.gate ? 3 : 2), body(node.clauses)];
    case "include":
      return [cursor.words(node.gate ? 2 : 1), cursor.token(), printArguments(node.args, cursor)];
    case "for":
      return [
        cursor.words(),
        cursor.token(),
        node.index ? [", ", cursor.token()] : "",
        " ",
        cursor.words(),
        printExpr(node.list, cursor),
      ];
    case "when":
    case "expect":
      return [cursor.words(), printExpr(node.condition, cursor)];
    case "require":
      return [cursor.words(), printExpr(node.condition, cursor), printElse(node.otherwise, cursor)];
    case "verdict":
      return [cursor.words(node.message ? 1 : 0), cursor.token()];
    case "risk":
      return [cursor.words(), printExpr(node.score, cursor), " ", cursor.words(), cursor.token()];
    case "prefixes":
      return group([cursor.words(), names(node.prefixes), node.because ? printTail(cursor, () => cursor.token()) : ""]);
    case "clause": {
      const { args, when } = node;
      const head = [cursor.words(), wrapped(args, cursor, printExpr)];
      return group([head, when ? printTail(cursor, () => printExpr(when, cursor)) : ""]);
    }
    case "disable":
      return [cursor.words(), names(node.names)];
    case "mode":
    case "default":
      return [cursor.words(), cursor.token()];
    case "broken":
      throw new Error("a file with syntax errors cannot be formatted");
  }
}

function printImported({ alias }: Syntax.ImportedName, cursor: Cursor): Doc {
  return [cursor.words(alias ? 2 : 0), cursor.token()];
}

function printParameter({ type }: Syntax.Parameter, cursor: Cursor): Doc {
  return type ? [cursor.joined(2), " ", printType(type, cursor)] : cursor.token();
}

function printElse(node: Syntax.Else | undefined, cursor: Cursor): Doc {
  return node ? [cursor.gap(hardline), cursor.words(node.severity && node.message ? 2 : 1), cursor.token()] : "";
}

/** A `because` or a `when`, which moves to the next line when its statement is long. */
function printTail(cursor: Cursor, value: () => Doc): Doc {
  return indent([cursor.gap(line), cursor.words(), value()]);
}
