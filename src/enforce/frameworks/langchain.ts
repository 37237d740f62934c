// LangChain's agents, and LangGraph's tool node.
import { type BaseMessage, isAIMessage, type ToolCall, ToolMessage } from "@langchain/core/messages";
import type { RunnableConfig } from "@langchain/core/runnables";
import { Command, interrupt, isCommand, isGraphBubbleUp } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import type { AgentMiddleware } from "langchain";
import { type Redactor, textIn, valueIn } from "../../../runtime/agent/results.ts";
import { messageOf } from "../../system/errors.ts";
import { redactContent } from "../tools/content.ts";
import { type Gate, type Gated, gateOf, type HostCall } from "../tools/gate.ts";

type Output = ToolMessage | Command;

/** For `createAgent`. Put it after any middleware that changes a call, so that it judges what runs. */
export function guardMiddleware(guard: Gated): AgentMiddleware {
  const gate = gateOf(guard);
  return {
    name: "shieldlang",
    async wrapToolCall(request, handler) {
      const { toolCall, state, runtime } = request;
      const [refusal] = await askAbout(gate, [toolCall], state.messages);
      return refusal ?? run(gate, toolCall, runtime.signal, async (call) => handler({ ...request, toolCall: call }));
    },
  };
}

/** In place of `ToolNode`, in a graph of your own. */
export class GuardedToolNode extends ToolNode {
  readonly #gate: Gate;
  readonly #refusals = new WeakMap<ToolCall, ToolMessage | undefined>();

  constructor(guard: Gated, ...rest: ConstructorParameters<typeof ToolNode>) {
    super(...rest);
    this.#gate = gateOf(guard);
  }

  /** A node starts again after an interrupt, so all its calls are asked about before any of them runs. */
  protected override async run(input: unknown, config: RunnableConfig) {
    const { messages = Array.isArray(input) ? input : [], lg_tool_call: sent } = Object(input);
    const calls: ToolCall[] = sent ? [sent] : unanswered(messages);
    const refusals = await askAbout(this.#gate, calls, messages);
    for (const [index, call] of calls.entries()) this.#refusals.set(call, refusals[index]);
    return super.run(input, config);
  }

  protected override async runTool(call: ToolCall, config: RunnableConfig, state: unknown): Promise<Output> {
    const handler = (judged: ToolCall) => super.runTool(judged, config, state);
    return this.#refusals.get(call) ?? run(this.#gate, call, config.signal, handler, this.handleToolErrors);
  }
}

function unanswered(messages: readonly BaseMessage[]): ToolCall[] {
  const answered = new Set(messages.filter(ToolMessage.isInstance).map((message) => message.tool_call_id));
  return messages.findLast(isAIMessage)?.tool_calls?.filter(({ id }) => !id || !answered.has(id)) ?? [];
}

/** Interrupts as LangChain's own human-in-the-loop middleware does. Gives a refusal for each call that got no yes. */
async function askAbout(gate: Gate, calls: readonly ToolCall[], messages: readonly BaseMessage[]) {
  // Middleware writes its summaries, which quote tools' results, as the user's messages.
  const said = messages.filter(({ type, additional_kwargs }) => type === "human" && !additional_kwargs?.lc_source);
  await gate.catchUp(said.map(({ content }) => textIn(content)));
  const asked = [];
  for (const call of calls) {
    const question = await gate.screen(hostCall(call));
    if (typeof question === "object") asked.push({ call, ...question });
  }
  if (asked.length === 0) return [];

  const answer = interrupt({
    actionRequests: asked.map(({ call, arguments: args, reasons }) => ({
      name: call.name,
      args,
      description: reasons.join("\n"),
    })),
    reviewConfigs: asked.map(({ call }) => ({ actionName: call.name, allowedDecisions: ["approve", "reject"] })),
  });
  // If another call has come to need approval since, the answers no longer line up.
  const decisions = answer?.decisions?.length === asked.length ? answer.decisions : [];
  const refusals = new Map<ToolCall, ToolMessage>();
  for (const [index, { call }] of asked.entries()) {
    if (decisions[index]?.type === "approve") continue;
    await gate.decline(hostCall(call));
    refusals.set(
      call,
      toolError(call, decisions[index]?.message ?? "Approval was not given, so the call did not run."),
    );
  }
  return calls.map((call) => refusals.get(call));
}

async function run(
  gate: Gate,
  call: ToolCall,
  signal: AbortSignal | undefined,
  handler: (call: ToolCall) => Promise<Output>,
  handlesErrors = true,
): Promise<Output> {
  let output: Output | undefined;
  const ended = await gate.run(hostCall(call), signal, async (args) => {
    output = await handler({ ...call, args: args as ToolCall["args"] });
    const reply = messagesIn(output).findLast((message) => message.tool_call_id === call.id);
    return reply?.status === "error" ? { error: textIn(reply.content) } : { result: valueIn(reply?.content) };
  });
  if ("refused" in ended) return toolError(call, ended.feedback);
  if (ended.withheld) return toolError(call, String(ended.result));
  if (output) return redacted(output, gate.agent.tool(call.name).redactors);
  if (!handlesErrors || isGraphBubbleUp(ended.error as Error)) throw ended.error;
  // Without middleware the model is told of a tool's error. Thrown from here, it would end the run.
  return toolError(call, messageOf(ended.error));
}

function messagesIn(output: Output): ToolMessage[] {
  const messages: unknown[] = isCommand(output) ? [Object(output.update).messages].flat() : [output];
  return messages.filter(ToolMessage.isInstance);
}

function redacted(output: Output, redactors: readonly Redactor[] | undefined): Output {
  if (!redactors) return output;
  const redact = (message: unknown) =>
    ToolMessage.isInstance(message)
      ? new ToolMessage({ ...message, content: redactContent(message.content, redactors) })
      : redactContent(message, redactors);
  if (!isCommand(output)) return redact(output) as ToolMessage;
  const { messages } = Object(output.update);
  return messages
    ? new Command({ ...output, update: { ...output.update, messages: [messages].flat().map(redact) } })
    : output;
}

const hostCall = ({ id = "", name, args }: ToolCall): HostCall => ({ id, tool: name, arguments: args });

const toolError = ({ id = "", name }: ToolCall, content: string): ToolMessage =>
  new ToolMessage({ status: "error", name, tool_call_id: id, content });
