import { bothKeeps } from "../../runtime/agent/keep.ts";
import type { Keeps, Reading } from "../../runtime/agent/types.ts";
import { BUILTINS } from "../builtins/index.ts";
import { type LoweredAgent, nodesOf } from "./agent.ts";
import { isMeasure, type Loop, type Node, operands } from "./node.ts";
import { scanned } from "./session.ts";

/** Something from the log that a value may be or hold: whole calls, or one part of a call. */
interface Logged {
  readonly tools: readonly string[];
  readonly isRefused: boolean;
  readonly part?: "arguments" | "result";
}

/** The operands whose value, or some of whose items, is the node's value. */
function passedOn(node: Node): readonly Node[] {
  if (node.kind === "expect" || node.kind === "attempt") return [node.of];
  if (node.kind === "sequence") return [node.result];
  return node.kind === "conditional" ? [node.ifTrue, node.ifFalse] : [];
}

/** As `passedOn`, for calls. Lists of them can be followed too, since no field is read by position. */
function callsPassedOn(node: Node): readonly Node[] {
  if (node.kind === "index") return [node.of];
  if (node.kind === "list") return node.items;
  if (node.kind === "builtin" && BUILTINS[node.name].selects) return node.args.slice(0, 1);
  if (node.kind !== "iterate") return [];
  return node.name === "map" ? [node.body] : node.name === "filter" || node.name === "find" ? [node.list] : [];
}

/** Whether the node asks only whether its operands are there, what kind they are, or how many. */
const looksOnlyOutside = (node: Node): boolean =>
  ["absent", "is", "empty", "sequence", "iterate"].includes(node.kind) || isMeasure(node);

/** Works out what an agent's rules can read of earlier calls. Whatever it cannot follow counts as read in whole. */
class Reader {
  readonly keeps = new Map<string, Keeps & Pick<Logged, "tools">>();
  readsMessages = false;
  readonly #held = new Map<Node, readonly Logged[]>();
  readonly #lists = new Map<Node, Node>();

  constructor({ blocks }: LoweredAgent) {
    for (const { block, before, after, loggedCall } of blocks) {
      this.#held.set(loggedCall, [{ tools: block?.tools ?? [], isRefused: false, part: "arguments" }]);
      const steps = [...before.steps, ...after.steps];
      const loops = steps.flatMap((step) =>
        step.kind === "rule" ? step.levels.flatMap(({ loop }) => loop ?? []) : [],
      );
      for (const loop of loops) this.#enter(loop);
      for (const root of [...nodesOf(before), ...nodesOf(after)]) {
        const isLoopedOver = loops.some(({ list }) => list === root);
        for (const logged of this.#holds(root)) if (logged.part || !isLoopedOver) this.#keep(logged, true);
      }
    }
  }

  #enter({ item, list }: Loop): void {
    this.#lists.set(item, list);
  }

  #holds(node: Node): readonly Logged[] {
    let held = this.#held.get(node);
    if (!held) {
      held = [...new Set(this.#follow(node))];
      this.#held.set(node, held);
    }
    return held;
  }

  #follow(node: Node): readonly Logged[] {
    const scan = scanned(node);
    this.readsMessages ||= scan?.source === "messages" || (node.kind === "method" && node.name === "trusts");
    if (node.kind === "iterate") this.#enter(node);
    const list = this.#lists.get(node);
    if (list) return this.#holds(list).filter(({ part }) => !part);
    const held = operands(node).flatMap((operand) =>
      this.#holds(operand).flatMap((logged) => this.#use(node, operand, logged)),
    );
    return scan && scan.source !== "messages" ? [{ tools: scan.tools, isRefused: scan.source === "refused" }] : held;
  }

  /** Notes what the node reads of an operand, and gives what it hands on. */
  #use(node: Node, operand: Node, logged: Logged): Logged[] {
    if (passedOn(node).includes(operand)) {
      if (logged.part) this.#keep(logged, []);
      return [logged];
    }
    if (logged.part) {
      const isTested = node.kind === "absent" || node.kind === "is" || node.kind === "sequence";
      this.#keep(logged, node.kind === "field" ? [node.name] : isTested ? [] : true);
      return [];
    }
    if (node.kind === "field")
      return node.name === "arguments" || node.name === "result" ? [{ ...logged, part: node.name }] : [];
    const isByKey = node.kind === "index" && node.index.shape.kind !== "number";
    if (callsPassedOn(node).includes(operand) && !isByKey) return [logged];
    if (!looksOnlyOutside(node)) this.#keep(logged, true);
    return [];
  }

  #keep({ tools, isRefused, part }: Logged, reading: Reading): void {
    const args = part === "result" ? undefined : reading;
    const result = part === "arguments" ? undefined : reading;
    const key = JSON.stringify(tools);
    const keeps = bothKeeps(this.keeps.get(key) ?? {}, isRefused ? { refused: args } : { arguments: args, result });
    this.keeps.set(key, { tools, ...keeps });
  }
}

/** What the log must keep for an agent, which has been lowered without optimisation. */
export function readingsOf(agent: LoweredAgent): { keeps: object[]; readsMessages: boolean } {
  const { keeps, readsMessages } = new Reader(agent);
  return { keeps: [...keeps.values()], readsMessages };
}
