import type { Span } from "../../grammar/diagnostic.ts";
import { fits } from "../../runtime/agent/patterns.ts";
import type { Pattern } from "../../runtime/shape.ts";
import type { Outcome } from "../../runtime/types.ts";
import type { Expr } from "./expression.ts";
import type { Binding, Declared, Member, Parameter } from "./program.ts";

/** An `agent` with its parents inlined. Its expressions see the variable `session`. */
export interface Agent extends Declared {
  readonly kind: "agent";
  /** From `default`: the decision for a tool that no block names. */
  readonly fallback?: Outcome;
  /** In the order in which they run: the top of each agent, then the `tool` blocks. */
  readonly blocks: readonly AgentBlock[];
}

/** A `tool` block, or what stands at the top of an agent. */
export interface AgentBlock {
  /** Names and patterns. Absent at the top, which applies to every tool. */
  readonly tools?: readonly string[];
  /** As the agent that declares the block names and types it. */
  readonly state?: Parameter;
  readonly call?: Parameter;
  /** The `let`s that come before it at the top of its agent. */
  readonly shared: readonly Binding[];
  readonly members: readonly (Member | Mark | After)[];
  readonly span: Span;
}

export interface Mark {
  readonly kind: "marks";
  readonly label: string;
  readonly when?: Expr;
}

/** Its expressions see `result` too, and never the state. */
export interface After {
  readonly kind: "after";
  readonly members: readonly (Member | ResultClause | Redaction)[];
}

/** `fails when value` or `trusts value`. */
export interface ResultClause {
  readonly kind: "fails" | "trusts";
  readonly value: Expr;
}

/** With no pattern, it is `secrets`. */
export interface Redaction {
  readonly kind: "redact";
  readonly pattern?: Pattern;
}

/** A block's members, with those of its `after`s. */
export const allMembers = ({ members }: AgentBlock): readonly (Member | Mark | ResultClause | Redaction)[] =>
  members.flatMap<Member | Mark | ResultClause | Redaction>((member) =>
    member.kind === "after" ? member.members : [member],
  );

/** Whether some tool's name fits both patterns. */
export function overlap(a: string, b: string): boolean {
  if (!a.includes("*") || !b.includes("*")) return fits(a, b) || fits(b, a);
  const [aParts, bParts] = [a.split("*"), b.split("*")];
  const [aHead = "", aTail = "", bHead = "", bTail = ""] = [aParts[0], aParts.at(-1), bParts[0], bParts.at(-1)];
  return (aHead.startsWith(bHead) || bHead.startsWith(aHead)) && (aTail.endsWith(bTail) || bTail.endsWith(aTail));
}
