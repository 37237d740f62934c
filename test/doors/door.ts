import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compile } from "../../src/index.ts";
import { AGENT, CONVERSATIONS, POLICY, type ScriptedCall } from "./conversations.ts";

export const agent = compile(readFileSync(POLICY, "utf8"))[AGENT];

/** A call that the model makes, and the world around it. */
export class Call {
  readonly tool: string;
  readonly arguments: Record<string, unknown>;
  readonly #script: ScriptedCall;
  readonly #runs: unknown[] = [];
  #questions = 0;
  #shown: string | undefined;

  constructor(script: ScriptedCall) {
    this.tool = script.tool;
    this.arguments = structuredClone(script.arguments);
    this.#script = script;
  }

  /** The person's answer. */
  ask(): boolean {
    this.#questions++;
    return this.#script.expected === "confirm: yes";
  }

  /** The tool itself. It may throw. */
  run(args: unknown): unknown {
    this.#runs.push(args);
    if (this.#script.error) throw new Error(this.#script.error);
    return this.#script.result;
  }

  /** All that the model gets for this call, in any form. */
  show(output: unknown): void {
    this.#shown = output instanceof Error ? output.message : JSON.stringify(output);
  }

  check(step: number): void {
    const { expected, repaired = this.#script.arguments, shows = "", hides } = this.#script;
    const where = `step ${step}, ${this.tool}: the model got ${this.#shown}`;
    expect({ questions: this.#questions, runs: this.#runs }, where).toEqual({
      questions: expected.startsWith("confirm") ? 1 : 0,
      runs: expected === "allow" || expected === "confirm: yes" ? [repaired] : [],
    });
    expect(this.#shown, where).toContain(shows);
    if (hides) expect(this.#shown, where).not.toContain(hides);
  }
}

/** A string is a message from the user. */
export type Step = string | Call;

/** Plays the steps in order, in a new session of `AGENT` with `STATE`. */
export type Door = (steps: readonly Step[]) => Promise<void>;

interface Reach {
  /** A door that never hears the user skips the conversations in which they speak. */
  readonly hearsUser?: boolean;
  /** The conversations that it cannot play as written, and tests in its own way. */
  readonly except?: readonly string[];
  readonly skip?: boolean;
}

/** Declares the suite for one door. */
export function conforms(name: string, door: Door, { hearsUser = true, except = [], skip = false }: Reach = {}): void {
  const playable = Object.entries(CONVERSATIONS).filter(
    ([title, steps]) => !except.includes(title) && (hearsUser || !steps.some((step) => "user" in step)),
  );
  describe.skipIf(skip)(name, () => {
    test.each(playable)("%s", async (_, script) => {
      const steps = script.map((step) => ("user" in step ? step.user : new Call(step)));
      await door(steps);
      for (const [index, step] of steps.entries()) if (step instanceof Call) step.check(index + 1);
    });
  });
}

interface Verdict {
  readonly id: string;
  readonly decision: string;
  readonly valid: boolean;
  readonly feedback: string;
  readonly value?: unknown;
}

/** The steps of one session, as the library and the JSON protocol name them. */
export interface Steps {
  user(text: string): unknown;
  admit(tool: string, args: unknown): Verdict | Promise<Verdict>;
  approve(id: string): Verdict | Promise<Verdict>;
  refuse?(id: string): unknown;
  settle(id: string, ending: { result: unknown } | { error: string }): unknown;
}

/** The door for anything that offers the steps one by one. `open` starts a new session. */
export const stepByStep =
  (open: () => Steps | Promise<Steps>): Door =>
  async (steps) => {
    const session = await open();
    for (const step of steps) {
      if (typeof step === "string") await session.user(step);
      else step.show(await play(session, step));
    }
  };

async function play(session: Steps, call: Call): Promise<unknown> {
  let verdict = await session.admit(call.tool, call.arguments);
  if (verdict.decision === "confirm") {
    if (call.ask()) verdict = await session.approve(verdict.id);
    else await session.refuse?.(verdict.id);
  }
  if (!verdict.valid) return verdict.feedback;
  const ending = await (async () => ({ result: call.run(verdict.value) }))().catch(({ message }) => ({
    error: message,
  }));
  return session.settle(verdict.id, ending);
}
