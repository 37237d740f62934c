import type { Agent } from "./agent.ts";
import type { Declaration, Ruleset } from "./program.ts";

/** Includes multiply names. Past this many, they are not listed. */
const MAX_NAMES = 10_000;

/** What the engine itself may refuse a call for. */
const OF_ANY_AGENT = ["default", "arguments", "session"];

interface Culprits {
  readonly names: readonly string[];
  /** Each included command policy adds its reasons after one of these. */
  readonly prefixes: readonly string[];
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
export function culpritsOf(root: Ruleset | Agent, declarations: readonly Declaration[]): Culprits {
  const find = (ref: string): Declaration | undefined => declarations.find(({ id }) => id === ref);
  const names = new Set([root.name, "state", ...(root.kind === "agent" ? OF_ANY_AGENT : [])]);
  const prefixes = new Set<string>();
  const bodies: [string, Declaration | Body | undefined][] = bodiesOf(root).map((body) => ["", body]);
  for (const [prefix, body] of bodies) {
    if (!body || names.size + bodies.length > MAX_NAMES) return { names: [], prefixes: [""] };
    if (body.kind !== "ruleset") {
      prefixes.add(prefix);
      names.add(prefix.slice(0, -1));
      continue;
    }
    for (const { name, shape } of body.params) {
      if (shape) names.add(prefix + (shape.kind === "named" ? (find(shape.ref)?.name ?? shape.ref) : name));
    }
    for (const member of body.members) {
      if (member.kind === "include") bodies.push([`${prefix}${member.name}.`, find(member.ref)]);
      else if (member.kind !== "let") names.add(prefix + member.name);
    }
  }
  return { names: [...names], prefixes: [...prefixes] };
}
