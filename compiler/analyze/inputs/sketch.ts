import { fitsAny } from "../../../runtime/agent/patterns.ts";
import type { Json } from "../../../runtime/json.ts";
import type { Field, Shape } from "../../../runtime/shape.ts";
import type { Agent } from "../../ir/agent.ts";
import type { Contract, Ruleset } from "../../ir/program.ts";
import { nodesOf, type Phase, readsState } from "../../optimize/agent.ts";
import { Graph } from "../../optimize/graph.ts";
import { scanned } from "../../optimize/session.ts";
import { lowerRuleset } from "../../optimize/steps.ts";
import { ANY, listOf, STRING } from "../../shapes.ts";
import type { AgentModel } from "../model/agent.ts";
import { expressionsIn, type Version } from "../outline.ts";
import type { Tool } from "../tools.ts";
import { type Flow, itemsOf, meet, read, type SessionFlow, specimensOf, Tracer } from "./flow.ts";
import { Slot } from "./slot.ts";

/** The inputs that two versions take, as far as their contracts and rules tell. */
export interface Sketch {
  readonly proposal: Slot;
  readonly state: Slot;
  /** The constants that only one of them has. */
  readonly edited: ReadonlySet<Json>;
}

/** Something that `redact secrets` hides. */
const SECRET = "password=hunter2hunter2";

function editedConstants(versions: readonly Version[]): Set<Json> {
  const [before = [], after = []] = versions.map(({ declaration, declarations }) =>
    expressionsIn(declaration, declarations).flatMap((it): Json[] =>
      it.kind === "literal" ? [it.value] : it.kind === "matches" ? specimensOf(it.pattern) : [],
    ),
  );
  const balance = new Map<Json, number>();
  for (const value of before) balance.set(value, (balance.get(value) ?? 0) + 1);
  for (const value of after) balance.set(value, (balance.get(value) ?? 0) - 1);
  return new Set([...balance].flatMap(([value, count]) => (count === 0 ? [] : [value])));
}

function tracePhase(tracer: Tracer, phase: Phase): void {
  for (const step of phase.steps) {
    for (const { loop } of step.kind === "rule" ? step.levels : []) if (loop) tracer.enter(loop);
  }
  for (const node of nodesOf(phase)) tracer.trace(node);
}

export function sketchOf(versions: readonly Version<Ruleset | Contract>[]): Sketch {
  const [proposal, state] = [read(new Slot()), new Slot()];
  for (const { declaration, declarations } of versions) {
    if (declaration.kind === "contract") {
      proposal.declare({ shape: { kind: "named", ref: declaration.id }, declarations });
      continue;
    }
    const graph = new Graph(declarations, false);
    const tracer = new Tracer(graph, [{ slots: [proposal] }, { slots: [state] }]);
    const phase = { from: 0, steps: lowerRuleset(graph, declaration), clauses: [] };
    state.isRead ||= readsState(phase);
    tracePhase(tracer, phase);
  }
  return { proposal, state, edited: editedConstants(versions) };
}

/** The conversations that two versions of an agent may see. */
export class Conversations {
  readonly #versions: readonly Version<Agent>[];
  readonly #state = new Slot();
  readonly #all = new Slot();
  readonly #now = new Slot();
  readonly #message: Slot;
  readonly #calls = new Map<string, Slot>();
  /** The steps that can matter to a later one. */
  readonly #earlier = new Map<Json | undefined, Slot>();

  constructor(models: readonly AgentModel[], tools: readonly Tool[]) {
    this.#versions = models.map(({ version }) => version);
    this.#message = this.#step([{ name: "user", shape: STRING }]);
    for (const { specimen } of tools) this.#calls.set(specimen, this.#call(specimen));
    for (const model of models) for (const tool of tools) this.#trace(model, tool);
  }

  /** Those that end with a call of the tool. */
  endingWith({ specimen }: Tool): Sketch {
    const proposal = read(new Slot());
    proposal.declare(this.#typing(listOf(ANY)));
    proposal.constants.push(...this.#all.constants);
    proposal.item().variants = this.#earlier;
    proposal.last = this.#call(specimen, {
      name: "at",
      shape: { kind: "number", integer: true, min: 0 },
      optional: true,
    });
    for (const [name, slot] of this.#calls.get(specimen)?.fields ?? []) proposal.last.fields.set(name, slot);
    proposal.last.fields.set("at", this.#now);
    return { proposal, state: this.#state, edited: editedConstants(this.#versions) };
  }

  #typing(shape: Shape) {
    return { shape, declarations: (this.#versions[0] as Version).declarations };
  }

  #step(fields: readonly Field[]): Slot {
    const slot = new Slot();
    slot.declare(this.#typing({ kind: "object", fields }));
    return slot;
  }

  #call(tool: string, ...others: Field[]): Slot {
    const slot = this.#step([
      { name: "tool", shape: { kind: "literal", value: tool } },
      { name: "arguments", shape: ANY },
      { name: "result", shape: ANY, optional: true },
      { name: "refused", shape: { kind: "literal", value: true }, optional: true },
      ...others,
    ]);
    slot.field("arguments").kinds.push("object");
    return slot;
  }

  #heard(): Flow {
    this.#earlier.set(undefined, this.#message);
    return { slots: [read(this.#message.field("user"))] };
  }

  readonly #ask: SessionFlow = (question, [first = {}]) => {
    const scan = scanned(question);
    if (scan?.source === "messages") return { sources: [this.#all], items: [this.#heard()] };
    if (question.name === "recent") meet({ slots: [read(this.#now)] }, first);
    if (question.name === "trusts") meet(this.#heard(), first);
    if (!scan) return {};
    const calls = [...this.#calls].filter(([name]) => fitsAny(name, scan.tools));
    for (const [name, slot] of calls) {
      this.#earlier.set(name, slot);
      slot.field("refused").isRead ||= scan.source === "refused";
    }
    return { sources: [this.#all], items: [{ slots: calls.map(([, slot]) => slot) }] };
  };

  #trace(model: AgentModel, tool: Tool): void {
    const step = this.#calls.get(tool.specimen) as Slot;
    const [args, result] = [read(step.field("arguments")), step.field("result")];
    const session: Flow = { fields: [["now", { slots: [this.#now] }]] };
    const tracer = new Tracer(
      model.graph,
      [{ slots: [args] }, { slots: [this.#state] }, session, { slots: [result] }],
      this.#ask,
    );
    for (const { block, before, after, redactions } of model.blocksOf(tool)) {
      if (block?.call?.shape) args.declare({ shape: block.call.shape, declarations: model.version.declarations });
      tracePhase(tracer, before);
      tracePhase(tracer, after);
      this.#state.isRead ||= readsState(before);
      result.isRead ||= nodesOf(after).length + redactions.length > 0;
      if (before.clauses.length + after.clauses.length > 0) this.#earlier.set(tool.specimen, step);
      for (const { pattern } of redactions) {
        meet({ slots: [result] }, { constants: pattern ? specimensOf(pattern) : [SECRET] });
        result.kinds.push("string");
      }
      for (const { kind, value } of after.clauses) {
        const flow = tracer.trace(value);
        const isList = model.graph.shapes.within(value.shape, ["list"]);
        if (kind === "trusts") meet({ slots: [this.#message.field("user")] }, isList ? itemsOf(flow) : flow);
      }
    }
  }
}
