// The Vercel AI SDK.
import type { ModelMessage, Tool, ToolCallRepairFunction, ToolSet } from "ai";
import { textIn } from "../../../runtime/agent/results.ts";
import { type Gate, type Gated, gateOf } from "../tools/gate.ts";
import { finalResult } from "../tools/runner.ts";

export interface GuardedTools<Tools extends ToolSet> {
  readonly tools: Tools;
  /** Version 7 reads this name too. */
  readonly experimental_repairToolCall: ToolCallRepairFunction<Tools>;
}

/** Options to spread into `generateText`, `streamText` or `new ToolLoopAgent`. */
export function guardTools<Tools extends ToolSet>(guard: Gated, tools: Tools): GuardedTools<Tools> {
  const gate = gateOf(guard);
  const guarded = Object.entries(tools).map(([name, tool]) => [name, guardTool(gate, name, tool as Tool)]);
  return {
    tools: Object.fromEntries(guarded),
    async experimental_repairToolCall({ toolCall, inputSchema }) {
      const { toolName, input } = toolCall;
      if (!Object.hasOwn(tools, toolName)) return null;
      // Most runs never need the compiler.
      const { contract } = await import("../../library/contract.ts");
      const repairer = gate.agent.tool(toolName).contract ?? contract(await inputSchema({ toolName }));
      const report = repairer.repair(input, { strict: true });
      return report.ok ? { ...toolCall, input: JSON.stringify(report.value) } : null;
    },
  };
}

function guardTool(gate: Gate, name: string, tool: Tool): Tool {
  const { execute, needsApproval } = tool;
  if (!execute) throw new TypeError(`${name} has no \`execute\`, so it runs where no guard can stop it`);
  return {
    ...tool,
    async needsApproval(input, options) {
      await catchUp(gate, options.messages);
      const screening = await gate.screen({ id: options.toolCallId, tool: name, arguments: input });
      if (typeof screening === "object") return true;
      return typeof needsApproval === "function" ? needsApproval.call(tool, input, options) : needsApproval === true;
    },
    // What is thrown reaches the model as a tool error, and not through the tool's `toModelOutput`.
    async execute(input, options) {
      await catchUp(gate, options.messages);
      const call = { id: options.toolCallId, tool: name, arguments: input };
      const ended = await gate.run(call, options.abortSignal, async (args) => ({
        result: await finalResult(execute.call(tool, args, options)),
      }));
      if ("refused" in ended) throw new Error(ended.feedback);
      if (ended.withheld) throw new Error(String(ended.result));
      if ("error" in ended) throw ended.error;
      return ended.result;
    },
  } as Tool;
}

function catchUp(gate: Gate, messages: readonly ModelMessage[] = []): Promise<void> {
  const said = messages.filter(({ role }) => role === "user").map(({ content }) => textIn(content));
  return gate.catchUp(said, (id) => wasDeclined(id, messages));
}

function wasDeclined(id: string, messages: readonly ModelMessage[]): boolean {
  const parts = messages.flatMap(({ content }) => (typeof content === "string" ? [] : [...content]));
  const asked = parts.findLast((part) => part.type === "tool-approval-request" && part.toolCallId === id);
  const approvalId = asked && "approvalId" in asked && asked.approvalId;
  return parts.some(
    (part) => part.type === "tool-approval-response" && part.approvalId === approvalId && !part.approved,
  );
}
