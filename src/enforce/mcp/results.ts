import type { Redactor } from "../../../runtime/agent/results.ts";
import type { Ending, Settlement } from "../../../runtime/agent/types.ts";
import { isObject } from "../../../runtime/json.ts";
import type { Awaitable } from "../pipeline/pipeline.ts";
import { endingOfMcp, mcpError, redactContent } from "../tools/content.ts";
import type { Message } from "./peer.ts";
import type { ToolPolicy } from "./policy.ts";

type Fields = Readonly<Record<string, unknown>>;
/** A response, or a task that has ended. */
type Outcome = Pick<Message, "result" | "error">;

interface Task {
  readonly tool: string;
  settle(ending: Ending): Awaitable<Settlement>;
  settlement?: Awaitable<Settlement>;
}

/** What a server can say about a call, other than in answer to it. */
const ASIDES = /^(?:notifications\/(?:progress|message|tasks)|sampling\/|elicitation\/)/;

export function endingOf({ result, error }: Outcome): Ending {
  return isObject(result) ? endingOfMcp(result) : { error: error?.message ?? "it gave no result" };
}

/** Makes what the server sends fit for the model: tools hidden, tasks settled, and all of it redacted. */
export class Results {
  readonly #policy: ToolPolicy;
  /** The requests that pass through, and whose answers may have to change. */
  readonly #expected = new Map<unknown, Message>();
  readonly #tasks = new Map<unknown, Task>();
  /** Those of every tool that was called, since a log line or a resource does not say which it comes from. */
  readonly #redactors = new Set<Redactor>();

  constructor(policy: ToolPolicy) {
    this.#policy = policy;
  }

  calling(tool: string): void {
    for (const redactor of this.#policy.agent.tool(tool).redactors ?? []) this.#redactors.add(redactor);
  }

  /** False if the result is no task. Revision 2025-11-25 nests the task, and 2026-07-28 does not. */
  follow(result: Outcome["result"], task: Task): boolean {
    const created = result?.resultType === "task" ? result : result?.task;
    if (!isObject(created) || result?.isError === true) return false;
    this.#tasks.set(created.taskId, task);
    return true;
  }

  /** What the client may see of a call's response. */
  shown<Shown extends Outcome>(tool: string, outcome: Shown, settlement?: Settlement): Shown {
    const { result, error } = outcome;
    if (settlement?.withheld) {
      const withheld = { ...mcpError(String(settlement.result)), resultType: result?.resultType };
      return { ...outcome, result: withheld, error: undefined };
    }
    const { redactors } = this.#policy.agent.tool(tool);
    return redactors ? { ...outcome, ...redactContent(result ? { result } : { error }, redactors) } : outcome;
  }

  /** Whether the answer to this request can carry a tool's result. */
  watches({ method }: Message): boolean {
    if (typeof method !== "string") return false;
    return method.startsWith("tasks/") || (method === "resources/read" && !this.#policy.routes);
  }

  expect(request: Message): void {
    if (request.method === "tools/list" || this.watches(request)) this.#expected.set(request.id, request);
  }

  /** For all but the answer to a call. It waits only where a task has ended. */
  review(message: Message): Awaitable<Message> {
    const { id, method, params, result } = message;
    if (method === "notifications/tasks" && hasEnded(params))
      return this.#ended(params.taskId, params).then((task) => ({ ...message, params: this.#redact(task) }));
    if (method !== undefined)
      return ASIDES.test(String(method)) ? { ...message, params: this.#redact(params) } : message;
    const request = this.#expected.get(id);
    this.#expected.delete(id);
    // Some clients take the id "1" for 1, so a result that the proxy cannot match could still reach the model.
    if (!request && !this.#policy.routes && isToolResult(message)) throw new Error("it answers no call that is open");
    if (!request) return message;
    if (request.method === "tools/list") return { ...message, ...(result && { result: this.#offered(result) }) };
    if (request.method === "tasks/result") return this.#ended(request.params?.taskId, message);
    if (request.method === "tasks/get" && hasEnded(result))
      return this.#ended(request.params?.taskId, result).then((task) => ({ ...message, result: this.#redact(task) }));
    return { ...message, ...this.#redact(result ? { result } : { error: message.error }) };
  }

  async #ended<Shown extends Outcome>(taskId: unknown, outcome: Shown): Promise<Shown> {
    const task = this.#tasks.get(taskId);
    if (task) {
      // An error may be about the request, and not how the task ended, so it settles nothing unless the task says so.
      if (outcome.result || "status" in outcome) task.settlement ??= task.settle(endingOf(outcome));
      return this.shown(task.tool, outcome, await task.settlement);
    }
    if (this.#policy.routes || !outcome.result) return outcome;
    const unknown = mcpError("The result was withheld: its task was started on another connection");
    return { ...outcome, result: { ...unknown, resultType: outcome.result.resultType } };
  }

  /** A redacted result may no longer fit its schema, and a client would then throw it away. */
  #offered(list: Fields): Fields {
    if (!Array.isArray(list.tools)) return list;
    const tools = list.tools.flatMap((tool) => {
      const { possible, redactors } = this.#policy.agent.tool(String(tool?.name));
      if (!possible) return [];
      return redactors ? { ...tool, outputSchema: undefined } : tool;
    });
    return { ...list, tools };
  }

  #redact<Content>(content: Content): Content {
    return redactContent(content, [...this.#redactors]);
  }
}

export const isToolResult = (message: Message | null): boolean => Array.isArray(message?.result?.content);

const hasEnded = (task: Fields | null | undefined): task is Fields & Outcome =>
  isObject(task?.result) || isObject(task?.error);
