import type { Shape } from "../../runtime/shape.ts";
import { type Declarations, findTag, flatten, resolve } from "../ir/shapes.ts";

function kindOf(shape: Shape): string {
  if (shape.kind !== "literal") return shape.kind;
  return typeof shape.value === "boolean" ? "bool" : typeof shape.value;
}

function mayOverlap(types: Declarations, a: Shape, b: Shape): boolean {
  if (a.kind === "any" || b.kind === "any") return true;
  if (a.kind === "literal" && b.kind === "literal") return a.value === b.value;
  return kindOf(a) === kindOf(b) && !findTag(types, [a, b]);
}

/** Whether kinds, literals and tags show that no value has two of the shapes, so that `oneOf` is a plain union. */
export function areDisjoint(types: Declarations, shapes: readonly Shape[]): boolean {
  const leaves = shapes.map((shape) => flatten(types, shape).map((leaf) => resolve(types, leaf)));
  return leaves.every((own, index) =>
    leaves.slice(0, index).every((other) => own.every((a) => other.every((b) => !mayOverlap(types, a, b)))),
  );
}
