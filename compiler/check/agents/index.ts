import type * as Syntax from "../../../grammar/syntax.ts";
import type { Shape } from "../../../runtime/shape.ts";
import type { Outcome } from "../../../runtime/types.ts";
import {
  agentParameters,
  conflictingContracts,
  invalidDefault,
  secondDefault,
  toolParameters,
} from "../../diagnostics/agents.ts";
import { unknownRule } from "../../diagnostics/commands.ts";
import { reservedName } from "../../diagnostics/names.ts";
import { type Agent, type AgentBlock, allMembers, overlap } from "../../ir/agent.ts";
import type { Binding, Declared, Parameter } from "../../ir/program.ts";
import { ANY } from "../../shapes.ts";
import type { Scope } from "../scope.ts";
import { checkType } from "../shapes.ts";
import { BlockChecker } from "./blocks.ts";
import { nameChecker, sessionShape, type Vocabulary } from "./session.ts";

const DECISIONS: readonly Outcome[] = ["deny", "confirm", "allow"];

/** The one parameter that an agent or a block may have. */
function checkParameter({ kind, params }: Syntax.Agent | Syntax.Tool, scope: Scope): Parameter | undefined {
  const [param, surplus] = params;
  if (surplus) scope.report((kind === "agent" ? agentParameters : toolParameters)(surplus.span));
  if (!param) return undefined;
  const { name, type } = param;
  if (name.text === "session") scope.report(reservedName(name, "rules read the conversation under this name"));
  return { name: name.text, ...(type && { shape: checkType(type, scope) }) };
}

const withParameter = (scope: Scope, [node]: readonly Syntax.Parameter[], param: Parameter | undefined): Scope =>
  node ? scope.with(node.name, param?.shape ?? ANY) : scope;

function inheritedBlocks(node: Syntax.Agent, parents: readonly Agent[], scope: Scope): AgentBlock[] {
  // A block that comes by way of two parents applies once. If one has disabled a rule in it, both versions apply.
  const blocks = [...new Set(parents.flatMap((parent) => parent.blocks))];
  const isNamed = (member: { kind: string }) => member.kind === "rule" || member.kind === "include";
  const names = blocks
    .flatMap(allMembers)
    .flatMap((member) => (isNamed(member) && "name" in member ? member.name : []));
  const disabled = node.members.flatMap((member) => (member.kind === "disable" ? member.names : []));
  for (const name of disabled) {
    if (parents.length === node.parents.length && !names.includes(name.text)) scope.report(unknownRule(name, names));
  }
  return blocks.map((block) => without(block, new Set(disabled.map(({ text }) => text))));
}

function without(block: AgentBlock, disabled: ReadonlySet<string>): AgentBlock {
  const stays = (member: { kind: string; name?: string }): boolean =>
    member.kind === "let" || member.name === undefined || !disabled.has(member.name);
  if (allMembers(block).every(stays)) return block;
  const members = block.members
    .filter(stays)
    .map((member) => (member.kind === "after" ? { ...member, members: member.members.filter(stays) } : member));
  return { ...block, members };
}

function fallbackOf({ members }: Syntax.Agent, parents: readonly Agent[], scope: Scope): Outcome | undefined {
  const [first, second] = members.filter((member) => member.kind === "default") as Syntax.Setting[];
  if (!first) return parents.findLast((parent) => parent.fallback)?.fallback;
  if (second) scope.report(secondDefault(second.span, first.span));
  const decision = DECISIONS.find((each) => each === first.value.text);
  if (!decision) scope.report(invalidDefault(first.value));
  return decision;
}

type Signature = Pick<AgentBlock, "tools" | "call" | "span">;

const contractOf = ({ call }: Signature): Shape | undefined => (call?.shape?.kind === "any" ? undefined : call?.shape);

/** Reports each block whose contract differs from that of an earlier one for the same tool. */
function checkContracts(
  signatures: readonly Signature[],
  placeOf: (signature: Signature) => Syntax.Name | undefined,
  scope: Scope,
): void {
  const typed = signatures.filter(contractOf).map((it) => ({ it, contract: JSON.stringify(contractOf(it)) }));
  for (const [position, { it, contract }] of typed.entries()) {
    for (const earlier of typed.slice(0, position).filter((each) => each.contract !== contract)) {
      const tool = it.tools?.find((a) => earlier.it.tools?.some((b) => overlap(a, b)));
      const other = earlier.it.tools?.find((b) => tool !== undefined && overlap(tool, b));
      const place = placeOf(it);
      if (place && tool !== undefined && other !== undefined)
        scope.report(conflictingContracts({ ...place, text: tool }, other, earlier.it.span));
    }
  }
}

function labelsIn(members: readonly Syntax.AgentMember[]): string[] {
  return members.flatMap((member) => {
    if (member.kind === "marks") return member.labels.map(({ text }) => text);
    return member.kind === "tool" || member.kind === "after" ? labelsIn(member.members) : [];
  });
}

export function checkAgent(node: Syntax.Agent, declared: Declared, outer: Scope): Agent {
  const parents = node.parents.flatMap((name) => outer.declaration(name, "agent") ?? []);
  const inherited = inheritedBlocks(node, parents, outer);
  const state = checkParameter(node, outer);
  const toolNodes = node.members.filter((member) => member.kind === "tool");
  const own = toolNodes.map((tool): Signature => {
    const call = checkParameter(tool, outer);
    return { tools: tool.names.map(({ text }) => text), ...(call && { call }), span: tool.span };
  });
  const signatures = [...inherited, ...own];
  // What one parent gives has been checked there.
  const placeOf = (signature: Signature): Syntax.Name | undefined =>
    toolNodes[own.indexOf(signature)]?.names[0] ?? (parents.length > 1 ? node.name : undefined);
  checkContracts(signatures, placeOf, outer);

  const vocabulary: Vocabulary = {
    tools: signatures.flatMap((it) => (it.tools ?? []).map((pattern) => ({ pattern, contract: contractOf(it) }))),
    labels: [
      ...inherited.flatMap(allMembers).flatMap((member) => (member.kind === "marks" ? member.label : [])),
      ...labelsIn(node.members),
    ],
  };
  const inAgent = outer.forAgent(nameChecker(vocabulary, outer)).with("session", sessionShape(vocabulary));
  const scope = withParameter(inAgent, node.params, state);
  const stateful = new Set([state && scope.variable(state.name)?.definition]);
  const top = new BlockChecker(node.members, scope, node.name.text, stateful);
  const topMembers: AgentBlock["members"][number][] = [];
  const tools: AgentBlock[] = [];
  for (const member of node.members) {
    if (member.kind === "tool") {
      const signature = own[tools.length] as Signature;
      const inner = withParameter(top.scope, member.params, signature.call);
      const checker = new BlockChecker(member.members, inner, member.names[0]?.text ?? "", stateful);
      const shared = topMembers.filter((each): each is Binding => each.kind === "let");
      const members = member.members.flatMap((each) => checker.beforeCall(each));
      tools.push({ ...signature, ...(state && { state }), shared, members });
    } else if (member.kind !== "default" && member.kind !== "disable") {
      topMembers.push(...top.beforeCall(member));
    }
  }
  const fallback = fallbackOf(node, parents, outer);
  const blocks = [
    ...inherited.filter((block) => !block.tools),
    { ...(state && { state }), shared: [], members: topMembers, span: node.span },
    ...inherited.filter((block) => block.tools),
    ...tools,
  ];
  return { kind: "agent", ...declared, ...(fallback && { fallback }), blocks };
}
