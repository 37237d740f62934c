// What a test gets from calling a declaration. With these types, a misspelt name is an error and not a quiet pass.

import type { Field, Shape } from "../../runtime/shape.ts";
import type { Agent } from "../ir/agent.ts";
import type { Declaration, Ruleset } from "../ir/program.ts";
import { ANY, listOf, STRING, unionOf } from "../shapes.ts";

/** Includes multiply names. Past this many, they are not checked. */
const MAX_NAMES = 10_000;

const oneOf = (values: readonly string[]): Shape => unionOf(values.map((value) => ({ kind: "literal", value })));

function record(shapes: Record<string, Shape>): Shape {
  const fields = Object.entries(shapes).map(([name, shape]): Field => ({ name, shape }));
  return { kind: "object", fields, rest: ANY };
}

type Body = Pick<Ruleset, "kind" | "params" | "members">;

/** An agent's blocks report as rulesets do. */
function bodiesOf(root: Ruleset | Agent): Body[] {
  if (root.kind === "ruleset") return [root];
  return root.blocks.map(({ call, state, members }) => ({
    kind: "ruleset",
    params: [call ?? [], state ?? []].flat(),
    members: members.filter((member) => member.kind === "rule" || member.kind === "include"),
  }));
}

/** The names that a verdict can give as the cause of its decision. */
function culprits(root: Ruleset | Agent, declarations: readonly Declaration[]): Shape {
  const find = (ref: string): Declaration | undefined => declarations.find(({ id }) => id === ref);
  const names = new Set([root.name, "state"]);
  if (root.kind === "agent") for (const name of ["default", "arguments", "session"]) names.add(name);
  const rulesets: [string, Declaration | Body | undefined][] = bodiesOf(root).map((body) => ["", body]);
  for (const [prefix, ruleset] of rulesets) {
    if (ruleset?.kind !== "ruleset" || names.size + rulesets.length > MAX_NAMES) return STRING;
    for (const { name, shape } of ruleset.params) {
      if (shape) names.add(prefix + (shape.kind === "named" ? (find(shape.ref)?.name ?? shape.ref) : name));
    }
    for (const member of ruleset.members) {
      if (member.kind === "include") rulesets.push([`${prefix}${member.name}.`, find(member.ref)]);
      else if (member.kind !== "let") names.add(prefix + member.name);
    }
  }
  return oneOf([...names]);
}

export function verdictType(declaration: Declaration | undefined, declarations: readonly Declaration[]): Shape {
  const decision = oneOf(["allow", "confirm", "deny"]);
  if (declaration?.kind === "commands") return record({ decision });
  if (declaration?.kind === "contract") return record({ status: oneOf(["valid", "repaired", "partial", "failed"]) });
  if (declaration?.kind !== "ruleset" && declaration?.kind !== "agent") return ANY;
  const rule = culprits(declaration, declarations);
  const status = oneOf(["passed", "failed", "error", "skipped"]);
  return record({ decision, failed: listOf(rule), results: listOf(record({ rule, status })) });
}
