// The examples of docs/frameworks.md, for tsc to check against each framework's own types.
import { query } from "@anthropic-ai/claude-agent-sdk";
import { Agent, tool as openAiTool } from "@openai/agents";
import { generateText, type LanguageModel, ToolLoopAgent, tool } from "ai";
import { z } from "zod";
import { guardTools } from "../../../src/enforce/frameworks/ai.ts";
import { guardOptions } from "../../../src/enforce/frameworks/claude-agent.ts";
import { guardedTool, userMessages } from "../../../src/enforce/frameworks/openai-agents.ts";
import type { AgentGuard } from "../../../src/enforce/llm.ts";

declare const guard: AgentGuard<{ refund: { amount: number } }>;
declare const model: LanguageModel;
const schema = z.object({ amount: z.number() });

const tools = { refund: tool({ inputSchema: schema, execute: ({ amount }) => amount }) };
const { staticToolResults } = await generateText({ model, prompt: "", ...guardTools(guard, tools) });
staticToolResults[0]?.output.toFixed();
new ToolLoopAgent({ model, ...guardTools(guard, tools) });

const guarded = guardedTool(guard, openAiTool);
const refund = guarded({
  name: "refund",
  description: "",
  parameters: schema,
  execute: ({ amount }) => amount.toFixed(),
});
new Agent({ name: "Desk", tools: [refund], inputGuardrails: [userMessages(guard)] });

query({
  prompt: "",
  options: guardOptions(guard, {
    permissionMode: "default",
    canUseTool: async (name) => (name.length > 0 ? { behavior: "allow" } : { behavior: "deny", message: "" }),
  }),
});
