import type { Function as FunctionNode } from "unbash";
import type { Invocation } from "../invocation.ts";
import { NONE } from "../stream.ts";
import type { Frame, Shell } from "./shell.ts";
import { merge } from "./state.ts";

interface Definition {
  readonly node: FunctionNode;
  readonly frame: Frame;
  called: boolean;
  running: boolean;
}

/** The functions that a line defines. A body is analysed at each call, with that call's arguments. */
export class Functions {
  /** Each analyses a trap again, as things stand when its shell ends. */
  readonly traps: (() => void)[] = [];
  #byName: Map<string, Definition[]> | undefined;

  define(node: FunctionNode, { frame, budget }: Shell): void {
    this.#byName ??= new Map();
    const definitions = this.#byName.get(node.name.value) ?? [];
    budget.spend(definitions.length * 8);
    if (definitions.some((known) => known.node === node)) return;
    this.#byName.set(node.name.value, [...definitions, { node, frame, called: false, running: false }]);
  }

  /** Which definition holds, if any, may depend on a branch, so each is tried. */
  call(call: Invocation, shell: Shell): void {
    if (!this.#byName) return;
    for (const definition of this.#byName.get(call.words[0] ?? "") ?? []) {
      if (definition.running) {
        call.respawns = shell.frame.forked;
        shell.analysis.obstruct("unknown-code", `${call.program} calls itself`, call.site.extent);
      } else {
        this.#run(definition, shell, call);
      }
    }
  }

  /** A function that the line never calls may still be called later, with any arguments. */
  finish(shell: Shell): void {
    for (const trap of this.traps) trap();
    // A script's functions end with it.
    for (const definitions of (!shell.analysis.lead && this.#byName?.values()) || NONE) {
      for (const definition of definitions) if (!definition.called) this.#run(definition, shell);
    }
  }

  #run(definition: Definition, shell: Shell, call?: Invocation): void {
    const before = shell.state;
    const { input, output, env } = call?.site ?? shell.frame;
    const { offset, extent } = definition.frame;
    definition.called = true;
    definition.running = true;
    shell.state = { ...before, parameters: call?.words };
    shell.within({ input, output, env, offset, extent, forked: false, depth: shell.frame.depth + 1 }, () =>
      shell.catchJumps(() => shell.run(definition.node.body)),
    );
    definition.running = false;
    shell.state = merge(before, { ...merge(shell.state, shell.failed), parameters: before.parameters });
    shell.failed = undefined;
  }
}
