import { expect, test } from "vitest";
import { z } from "zod";
import { guardedTool, userMessages } from "../../src/enforce/frameworks/openai-agents.ts";
import { toolGuard } from "../../src/enforce/llm.ts";
import { STATE } from "./conversations.ts";
import { agent, conforms } from "./door.ts";
import { peers, Script, TOOLS } from "./script.ts";

const sdk = peers?.openai;
sdk?.setTracingDisabled(true);

const DONE = {
  type: "message",
  role: "assistant",
  status: "completed",
  content: [{ type: "output_text", text: "Done" }],
};

const mockModel = (reply) => ({
  async getResponse({ input }) {
    const [callId, name, text] = reply(input.at(-1).output) ?? [];
    return { usage: new sdk.Usage(), output: [name ? { type: "function_call", callId, name, arguments: text } : DONE] };
  },
});

conforms(
  "OpenAI Agents SDK",
  async (steps) => {
    const script = new Script(steps);
    const model = mockModel((output) => {
      const call = script.next(output);
      return call && [call.id, call.tool, JSON.stringify(call.arguments)];
    });
    function newAgent() {
      const guard = script.guard();
      const tool = guardedTool(guard, sdk.tool);
      const common = { execute: (args) => script.call.run(args), errorFunction: (_, error) => error.message };
      const tools = TOOLS.map(([name, parameters]) => tool({ name, description: name, parameters, ...common }));
      return new sdk.Agent({ name: "Desk", model, tools, inputGuardrails: [userMessages(guard)] });
    }
    const options = { session: new sdk.MemorySession(), maxTurns: 20 };
    for (const prompt of script.prompts()) {
      let result = await sdk.run(newAgent(), prompt, options);
      while (result.interruptions.length > 0) {
        const resumed = newAgent();
        const state = await sdk.RunState.fromString(resumed, result.state.toString());
        state[script.call.ask() ? "approve" : "reject"](state.getInterruptions()[0]);
        result = await sdk.run(resumed, state, options);
      }
    }
  },
  { skip: !sdk },
);

test.skipIf(!sdk)("a denial is a guardrail's rejection, and a call with a time limit can succeed", async () => {
  const tool = guardedTool(toolGuard({ agent, state: STATE }), sdk.tool);
  const common = { description: "", timeoutMs: 5000 };
  const tools = [
    tool({ ...common, name: "find_user", parameters: z.object({}), execute: () => "ann" }),
    tool({ ...common, name: "refund", parameters: new Map(TOOLS).get("refund"), execute: () => "paid" }),
  ];
  const refund = '{"order_id":"A-1","amount":5}';
  const calls = [
    ["1", "refund", refund],
    ["2", "find_user", "{}"],
    ["3", "refund", refund],
  ];
  const result = await sdk.run(new sdk.Agent({ name: "Desk", model: mockModel(() => calls.shift()), tools }), "Hello");
  expect(result.toolInputGuardrailResults.map(({ output }) => output.behavior.type)).toEqual([
    "rejectContent",
    "allow",
    "allow",
  ]);
  expect(result.newItems.at(-2).output).toBe("paid");
});
