import { printField } from "../../../compiler/ir/print.ts";
import type { Field, ObjectShape, Shape } from "../../../runtime/shape.ts";

/** Objects inside more than this many others are left out. */
const MAX_DEPTH = 2;

export const isBareName = (name: string): boolean => printField("", name).startsWith(".");

export const keyText = (name: string): string => (isBareName(name) ? name : JSON.stringify(name));

export const fieldText = ({ name, optional, shape }: Field, depth = 0): string =>
  `${keyText(name)}${optional ? "?" : ""}: ${typeText(shape, depth)}`;

/** A type as a policy would write it, without its annotations. */
export function typeText(shape: Shape, depth = 0): string {
  switch (shape.kind) {
    case "any":
    case "null":
    case "bool":
    case "string":
      return shape.kind;
    case "number":
      return shape.integer ? "int" : "number";
    case "literal":
      return JSON.stringify(shape.value);
    case "named":
      return shape.ref.replace(/\$\d+$/, "");
    case "union":
      return [...new Set(shape.options.map((option) => typeText(option, depth)))].join(" | ");
    case "list":
      return shape.item.kind === "union" ? `(${typeText(shape.item, depth)})[]` : `${typeText(shape.item, depth)}[]`;
    case "object":
      return objectText(shape, depth);
  }
}

function objectText(shape: ObjectShape, depth: number): string {
  const { fields, rest } = shape;
  if ("methods" in shape) return "command";
  if (fields.length === 0) return rest ? `map<${typeText(rest, depth)}>` : "{}";
  if (depth >= MAX_DEPTH) return "{ … }";
  return `{ ${[...fields.map((field) => fieldText(field, depth + 1)), ...(rest ? ["..."] : [])].join(", ")} }`;
}
