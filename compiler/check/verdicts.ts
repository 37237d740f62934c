// What a test gets from calling a declaration. With these types, a misspelt name is an error and not a quiet pass.

import type { Field, Shape } from "../../runtime/shape.ts";
import { culpritsOf } from "../ir/culprits.ts";
import type { Declaration } from "../ir/program.ts";
import { ANY, listOf, STRING, unionOf } from "../shapes.ts";

const oneOf = (values: readonly string[]): Shape => unionOf(values.map((value) => ({ kind: "literal", value })));

function record(shapes: Record<string, Shape>): Shape {
  const fields = Object.entries(shapes).map(([name, shape]): Field => ({ name, shape }));
  return { kind: "object", fields, rest: ANY };
}

export function verdictType(declaration: Declaration | undefined, declarations: readonly Declaration[]): Shape {
  const decision = oneOf(["allow", "confirm", "deny"]);
  if (declaration?.kind === "commands") return record({ decision });
  if (declaration?.kind === "contract") return record({ status: oneOf(["valid", "repaired", "partial", "failed"]) });
  if (declaration?.kind !== "ruleset" && declaration?.kind !== "agent") return ANY;
  const { names, prefixes } = culpritsOf(declaration, declarations);
  const rule = prefixes.length > 0 ? STRING : oneOf(names);
  const status = oneOf(["passed", "failed", "error", "skipped"]);
  return record({ decision, failed: listOf(rule), results: listOf(record({ rule, status })) });
}
