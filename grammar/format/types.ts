import { builders } from "prettier/doc";
import type * as Syntax from "../syntax.ts";
import { childrenOf } from "../walk.ts";
import type { Cursor, Doc } from "./cursor.ts";
import { printArguments, printExpr } from "./expressions.ts";
import { enclosed } from "./layout.ts";

const { group, ifBreak, indent, line, softline } = builders;

export function printType(node: Syntax.Type, cursor: Cursor): Doc {
  switch (node.kind) {
    case "named-type":
      return cursor.token();
    case "literal-type":
      return cursor.joined(cursor.peek() === "-" ? 2 : 1);
    case "list-type":
      return [printType(node.item, cursor), cursor.joined(2)];
    case "map-type":
      return [cursor.joined(2), printType(node.item, cursor), cursor.closingAngle()];
    case "group-type":
      return enclosed(cursor, "", () => printType(node.inner, cursor));
    case "union-type": {
      const options = node.options.map((option, index) => [
        index === 0 ? [cursor.gap(softline), ifBreak("| ")] : [cursor.gap(line), "| "],
        indent(printType(option, cursor)),
      ]);
      return group(indent(options));
    }
    case "annotated-type":
      return [printType(node.inner, cursor), node.annotations.map((each) => [" ", printAnnotation(each, cursor)])];
    case "object-type":
      return printFields(node, cursor, line);
  }
}

function printAnnotation({ name, args, span }: Syntax.Annotation, cursor: Cursor): Doc {
  return [cursor.joined(2), span.end > name.span.end ? printArguments(args, cursor) : ""];
}

/** Fields on one line with commas, or one to a line without. */
export function printFields({ members }: Syntax.ObjectType, cursor: Cursor, edge: Doc): Doc {
  const fields = (): Doc =>
    members.map((member, index) => {
      const field = member.kind === "rest" ? cursor.token() : printField(member, cursor);
      if (index === members.length - 1) return field;
      return [field, mayRunOn(member) ? "," : ifBreak("", ","), cursor.gap(line, "kept")];
    });
  return enclosed(cursor, edge, members.length > 0 ? fields : undefined);
}

function printField({ optional, type, default: fallback }: Syntax.Field, cursor: Cursor): Doc {
  const typed = [cursor.joined(optional ? 3 : 2), " ", printType(type, cursor)];
  return fallback ? [typed, " ", cursor.words(), printExpr(fallback, cursor)] : typed;
}

const hasNot = (node: Syntax.AnyNode): boolean => node.kind === "not" || childrenOf(node).some(hasNot);

/** Without its comma, `= not x` would read a next field called `in` as an operator. */
const mayRunOn = (member: Syntax.Field | Syntax.Rest): boolean =>
  member.kind === "field" && member.default !== undefined && hasNot(member.default);
