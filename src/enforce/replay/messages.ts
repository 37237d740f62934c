// A model API's messages as steps: OpenAI's Chat Completions and Responses, and Anthropic's, which Claude Code stores.
import { valueIn } from "../../../runtime/agent/results.ts";
import type { Ending, TranscriptStep } from "../../../runtime/agent/types.ts";
import { isObject } from "../../../runtime/json.ts";

export type Fields = Readonly<Record<string, unknown>>;

/** `cwd` is the folder that a coding agent was in. */
export type Step = TranscriptStep & { readonly cwd?: string };

export const isMessage = (value: unknown): value is Fields =>
  isObject(value) && (typeof value.role === "string" || String(value.type).startsWith("function_call"));

const objectsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isObject) : []);

export const blocksOf = ({ content }: Fields): Fields[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : objectsIn(content);

export const textsOf = (message: Fields): string[] =>
  blocksOf(message).flatMap(({ text }) => (typeof text === "string" ? text : []));

export const endingOf = ({ content, is_error }: Fields): Ending =>
  is_error === true ? { error: valueIn(content) } : { result: valueIn(content) };

/** Steps whose calls get their endings later. A call that never gets one stays running. */
export class Steps {
  readonly #steps = new Set<Step>();
  readonly #open = new Map<unknown, Step[]>();

  add(step: Step): void {
    this.#steps.add(step);
  }

  start(id: unknown, call: Step): void {
    const step = { ...call, running: true };
    this.#steps.add(step);
    this.#open.set(id, [...(this.#open.get(id) ?? []), step]);
  }

  /** Calls that share an id end in their order. */
  end(id: unknown, ending: Ending & { readonly refused?: boolean }): void {
    const step = this.#open.get(id)?.shift();
    if (step) Object.assign(step, { running: false }, ending);
  }

  /** For a call that is about to be started again. */
  forget(id: unknown): void {
    for (const step of this.#open.get(id) ?? []) this.#steps.delete(step);
    this.#open.delete(id);
  }

  list(): Step[] {
    return [...this.#steps];
  }

  /** For steps that several writers added, each with a time in milliseconds. */
  byTime(): Step[] {
    return this.list().sort((a, b) => Number(a.at) - Number(b.at));
  }
}

/** Arguments that are text stay text, since a guard repairs what the model wrote. */
export const callOf = ({ name, arguments: args, input }: Fields): Step => ({
  tool: name as string,
  arguments: (args ?? input) || {},
});

export function addMessage(steps: Steps, message: Fields): void {
  const { role, type, name, call_id, function_call } = message;
  if (type === "function_call") steps.start(call_id, callOf(message));
  if (type === "function_call_output") steps.end(call_id, { result: valueIn(message.output) });
  if (role === "tool" || role === "function") steps.end(message.tool_call_id ?? name, endingOf(message));
  if (isObject(function_call)) steps.start(function_call.name, callOf(function_call));
  for (const call of objectsIn(message.tool_calls)) {
    const named = [call.function, call.custom].find(isObject) ?? call;
    steps.start(call.id ?? named.name, callOf(named));
  }
  for (const block of blocksOf(message)) {
    if (block.type === "tool_use") steps.start(block.id, callOf(block));
    if (block.type === "tool_result") steps.end(block.tool_use_id, endingOf(block));
  }
  const texts = role === "user" ? textsOf(message) : [];
  if (texts.length > 0) steps.add({ user: texts.join("\n") });
}
