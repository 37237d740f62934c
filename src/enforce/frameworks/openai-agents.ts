// The OpenAI Agents SDK. Its types are described here as far as they are used, so nothing of it is imported.

import { textIn } from "../../../runtime/agent/results.ts";
import { parseOr } from "../../../runtime/json.ts";
import { type Gate, type Gated, gateOf, type HostCall } from "../tools/gate.ts";

interface RunContext {
  isToolApproved(call: { toolName: string; callId: string }): boolean | undefined;
}

interface ToolCall {
  readonly callId: string;
  readonly arguments: string;
}

interface Details {
  readonly toolCall?: ToolCall;
  readonly signal?: AbortSignal;
}

interface ToolOptions {
  readonly name?: string;
  execute(args: unknown, context?: RunContext, details?: Details): unknown;
}

interface FunctionTool {
  readonly name: string;
  readonly inputGuardrails?: readonly object[];
  needsApproval(context: RunContext, args: unknown, callId: string): Promise<boolean>;
  invoke(context: RunContext, input: string, details?: Details): Promise<unknown>;
}

/** The SDK's `tool`, making tools that are guarded. A finished tool would hide from the guard that it has thrown. */
export function guardedTool<Make extends (options: never) => object>(guard: Gated, tool: Make): Make {
  const gate = gateOf(guard);
  return ((options: ToolOptions) => guardTool(gate, options, tool as never)) as never;
}

/** An input guardrail for the agent that the user talks to. It tells the guard what they write, and stops nothing. */
export function userMessages(guard: Gated) {
  const gate = gateOf(guard);
  return {
    name: "shieldlang",
    runInParallel: false,
    async execute({ input }: { readonly input: string | readonly object[] }) {
      const items = typeof input === "string" ? [{ role: "user", content: input }] : input.map(Object);
      await gate.catchUp(items.filter(({ role }) => role === "user").map(({ content }) => textIn(content)));
      return { tripwireTriggered: false, outputInfo: null };
    },
  };
}

function guardTool(gate: Gate, options: ToolOptions, make: (options: ToolOptions) => FunctionTool): FunctionTool {
  /** The calls whose `execute` has returned. For the others, the tool gives the text of its `errorFunction`. */
  const returned = new WeakSet<ToolCall>();
  const doomed = new Set<string>();
  const tool = make({
    ...options,
    name: options.name ?? options.execute.name,
    async execute(args, context, details) {
      const result = await options.execute(args, context, details);
      if (details?.toolCall) returned.add(details.toolCall);
      return result;
    },
  });
  const hostCall = ({ callId, arguments: text }: ToolCall): HostCall => ({
    id: callId,
    tool: tool.name,
    arguments: parsed(text),
  });
  const catchUp = (context: RunContext) =>
    gate.catchUp([], (callId, toolName) => context.isToolApproved({ toolName, callId }) === false);

  const guardrail = {
    type: "tool_input",
    name: "shieldlang",
    async run({ toolCall }: { readonly toolCall: ToolCall }) {
      const refusal = doomed.delete(toolCall.callId) && (await gate.deny(hostCall(toolCall)));
      return { behavior: refusal ? { type: "rejectContent", message: refusal.feedback } : { type: "allow" } };
    },
  };
  return {
    ...tool,
    inputGuardrails: [guardrail, ...(tool.inputGuardrails ?? [])],
    async needsApproval(context, args, id) {
      await catchUp(context);
      const screening = await gate.screen({ id, tool: tool.name, arguments: args });
      if (screening === "denied") doomed.add(id);
      return typeof screening === "object" || tool.needsApproval(context, args, id);
    },
    // It comes before the tool's own schema, so the policy's contract can repair what that would reject.
    async invoke(context, input, details = {}) {
      const toolCall = details.toolCall ?? { callId: "", arguments: input };
      await catchUp(context);
      let output: unknown;
      const call = hostCall({ ...toolCall, arguments: input });
      const ended = await gate.run(call, details.signal, async (args) => {
        const judged = args === call.arguments ? input : JSON.stringify(args);
        output = await tool.invoke(context, judged, Object.assign(details, { toolCall }));
        return returned.delete(toolCall) ? { result: output } : { error: output ?? "" };
      });
      if ("refused" in ended) return ended.feedback;
      if (!("error" in ended)) return ended.result;
      if (output === undefined) throw ended.error;
      return ended.error;
    },
  };
}

/** Text that is not JSON goes to the guard as it is. */
const parsed = (text: string): unknown => parseOr(text, text);
