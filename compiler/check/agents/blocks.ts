import type * as Syntax from "../../../grammar/syntax.ts";
import { childrenOf } from "../../../grammar/walk.ts";
import {
  bareAllow,
  confirmAfterCall,
  invalidRedaction,
  misplacedMember,
  stateAfterCall,
} from "../../diagnostics/agents.ts";
import type { After, AgentBlock, Redaction } from "../../ir/agent.ts";
import type { Member } from "../../ir/program.ts";
import { searchFor } from "../../regex/search.ts";
import { ANY } from "../../shapes.ts";
import { checkPatternArgument } from "../arguments.ts";
import { constantPattern } from "../comparisons.ts";
import { checkCondition, checkKind } from "../expressions.ts";
import { checkMember, checkMemberNames } from "../rulesets.ts";
import type { Scope } from "../scope.ts";
import type { Definition } from "../tables.ts";

const PLACES: Partial<Record<Syntax.AgentMember["kind"], string>> = {
  tool: "at the top of an agent",
  default: "at the top of an agent",
  disable: "at the top of an agent",
  marks: "in a `tool` block, outside `after`",
  after: "in a `tool` block",
  fails: "in `after { … }`",
  trusts: "in `after { … }`",
  redact: "in `after { … }`",
};

/** Checks the members of one block, or of one `after`, in order. */
export class BlockChecker {
  scope: Scope;
  /** What a bare `deny` or `confirm` is called as a rule. */
  readonly #name: string;
  /** The state, and the `let`s that read it. */
  readonly #stateful: Set<Definition | undefined>;

  constructor(
    members: readonly Syntax.AgentMember[],
    scope: Scope,
    name: string,
    stateful: Set<Definition | undefined>,
  ) {
    checkMemberNames(members, scope);
    this.scope = scope;
    this.#name = name;
    this.#stateful = stateful;
  }

  beforeCall(node: Syntax.AgentMember): AgentBlock["members"] {
    if (node.kind === "after") return [this.#after(node)];
    if (node.kind !== "marks") return this.#common(node);
    const when = node.when && checkCondition(node.when, this.scope).expr;
    return node.labels.map(({ text }) => ({ kind: "marks", label: text, ...(when && { when }) }));
  }

  #after({ members }: Syntax.After): After {
    const inner = new BlockChecker(members, this.scope.with("result", ANY), this.#name, this.#stateful);
    const checked = members.flatMap((member) => inner.#afterCall(member));
    for (const { name, span } of members.flatMap((member) => this.#stateReads(member)))
      this.scope.report(stateAfterCall(name, span));
    return { kind: "after", members: checked };
  }

  #afterCall(node: Syntax.AgentMember): After["members"] {
    const { scope } = this;
    if (node.kind === "fails") return [{ kind: "fails", value: checkCondition(node.condition, scope).expr }];
    if (node.kind === "redact") return node.values.flatMap((value) => this.#redaction(value));
    if (node.kind === "trusts")
      return node.values.map((it) => ({
        kind: "trusts",
        value: checkKind(it, scope, ["string", "number", "list"]).expr,
      }));
    const members = this.#common(node);
    for (const member of members) {
      if (member.kind === "rule" && member.severity === "confirm") scope.report(confirmAfterCall(member.span));
    }
    return members;
  }

  #redaction(node: Syntax.Expr): Redaction[] {
    if (node.kind === "reference" && node.name === "secrets") return [{ kind: "redact" }];
    const { scope } = this;
    const pattern = constantPattern(node, scope);
    if (pattern) checkPatternArgument(node, searchFor, scope);
    else scope.report(invalidRedaction(node.span));
    return pattern ? [{ kind: "redact", pattern }] : [];
  }

  /** What a ruleset may hold too. */
  #common(node: Syntax.AgentMember): Member[] {
    const { scope } = this;
    if (node.kind === "verdict") {
      const { id, span, decision } = node;
      const name: Syntax.Name = { kind: "name", id, span, text: this.#name };
      if (decision !== "allow") return this.#common({ kind: "rule", id, span, name, gate: false, clauses: [node] });
      scope.report(bareAllow(span));
      return [];
    }
    if (node.kind !== "let" && node.kind !== "rule" && node.kind !== "include") {
      scope.report(misplacedMember(node.kind, node.span, PLACES[node.kind] ?? "elsewhere"));
      return [];
    }
    const checked = checkMember(node, scope);
    this.scope = checked.scope;
    if (node.kind === "let" && this.#stateReads(node).length > 0)
      this.#stateful.add(scope.compilation.tables.symbols.get(node.name));
    return [checked.member];
  }

  #stateReads(node: Syntax.AnyNode): Syntax.ExprOf<"reference">[] {
    if (node.kind !== "reference") return childrenOf(node).flatMap((child) => this.#stateReads(child));
    const definition = this.scope.compilation.tables.symbols.get(node);
    return definition && this.#stateful.has(definition) ? [node] : [];
  }
}
