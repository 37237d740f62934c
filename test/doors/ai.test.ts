import * as ai6 from "ai";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { guardTools } from "../../src/enforce/frameworks/ai.ts";
import { toolGuard } from "../../src/enforce/llm.ts";
import { compile } from "../../src/index.ts";
import { conforms } from "./door.ts";
import { peers, Script, TOOLS } from "./script.ts";

const usage = { inputTokens: {}, outputTokens: {} };

/** `reply` gives the calls to make, as `[id, tool, text]`, for the outputs of the last ones. */
function mockModel(reply) {
  const doGenerate = async ({ prompt }) => {
    const calls = reply(prompt.at(-1).content.map(({ output }) => output));
    const content = calls.map(([toolCallId, toolName, input]) => ({ type: "tool-call", toolCallId, toolName, input }));
    const finishReason = { unified: calls.length > 0 ? "tool-calls" : "stop" };
    return {
      content: calls.length > 0 ? content : [{ type: "text", text: "Done" }],
      finishReason,
      usage,
      warnings: [],
    };
  };
  const doStream = async (options) => {
    const { content, finishReason } = await doGenerate(options);
    const calls = content.filter(({ type }) => type === "tool-call");
    return { stream: ReadableStream.from([...calls, { type: "finish", finishReason, usage }]) };
  };
  return { specificationVersion: "v3", provider: "mock", modelId: "mock", supportedUrls: {}, doGenerate, doStream };
}

const door = (ai, method) => async (steps) => {
  const script = new Script(steps);
  const execute = (args) => script.call.run(args);
  const tools = Object.fromEntries(TOOLS.map(([name, inputSchema]) => [name, ai.tool({ inputSchema, execute })]));
  const model = mockModel((outputs) => {
    const call = script.next(outputs);
    return call ? [[call.id, call.tool, JSON.stringify(call.arguments)]] : [];
  });
  const messages = [];
  for (const content of script.prompts()) {
    messages.push({ role: "user", content });
    for (;;) {
      const guarded = guardTools(script.guard(), tools);
      const result = await ai[method]({ model, messages, stopWhen: ai.stepCountIs(20), ...guarded });
      messages.push(...((await result.responseMessages) ?? (await result.response).messages));
      const { approvalId } = (await result.content).find(({ type }) => type === "tool-approval-request") ?? {};
      if (!approvalId) break;
      const answer = { type: "tool-approval-response", approvalId, approved: script.call.ask() };
      messages.push({ role: "tool", content: [answer] });
    }
  }
};

describe.each([
  ["ai 6", ai6],
  ["ai 7", peers?.ai],
])("%s", (_, ai) => {
  for (const method of ["generateText", "streamText"]) conforms(method, door(ai, method), { skip: !ai });

  const { bank } = compile(`agent bank(state) {
    tool pay(call) {
      rule covered { require call.amount <= state.balance else "Too much" }
      rule large { require call.amount < 1000 else confirm "Large" }
    }
  }`);

  /** One step of calls to `pay`. */
  async function pay(inputs, { balance = 100, ...options } = {}, extra = {}) {
    const seen = [];
    const turns = [inputs.map((input, index) => [`call_${index}`, "pay", input]), []];
    const tool = ai.tool({
      inputSchema: z.object({ amount: z.number() }),
      async execute({ amount }) {
        await new Promise(setImmediate);
        balance -= amount;
        return { amount };
      },
      toModelOutput: ({ output }) => ({ type: "text", value: `Paid: ${output.amount}` }),
      ...extra,
    });
    const guard = toolGuard({ agent: bank, state: () => ({ balance }), ...options });
    const model = mockModel((outputs) => seen.push(outputs) && turns.shift());
    const guarded = guardTools(guard, { pay: tool });
    const { content } = await ai.generateText({ model, prompt: "Pay", stopWhen: ai.stepCountIs(3), ...guarded });
    return { outputs: seen[1], asked: content.some(({ type }) => type === "tool-approval-request") };
  }

  describe.skipIf(!ai)("guardTools", () => {
    test("parallel calls see each other's effect, and a refusal does not go through toModelOutput", async () => {
      expect((await pay(['{"amount":60}', '{"amount":60}'])).outputs).toEqual([
        { type: "text", value: "Paid: 60" },
        { type: "error-text", value: expect.stringContaining("Too much") },
      ]);
    });

    test("malformed JSON is repaired, unless it is cut off", async () => {
      const { outputs } = await pay(["{'amount': '7',}", '{"amount": 1']);
      expect(outputs.map(({ type }) => type).sort()).toEqual(["error-text", "text"]);
      expect(outputs).toContainEqual({ type: "text", value: "Paid: 7" });
    });

    test("the guard's own approve is asked in place of the SDK, and a tool's own needsApproval stands", async () => {
      const approved = await pay(['{"amount":2000}'], { balance: 5000, approve: () => true });
      expect(approved).toEqual({ asked: false, outputs: [{ type: "text", value: "Paid: 2000" }] });
      expect((await pay(['{"amount":1}'], {}, { needsApproval: true })).asked).toBe(true);
    });

    test("a tool's own needsApproval stands even if the policy would deny the call just now", async () => {
      expect((await pay(['{"amount":101}'], {}, { needsApproval: true })).asked).toBe(true);
    });

    test("a tool that runs elsewhere is not passed off as guarded", async () => {
      await expect(pay([], {}, { execute: undefined })).rejects.toThrow("pay has no `execute`");
    });
  });
});

test("a yes does not cover other arguments under the same id", async () => {
  const { a } = compile('agent a { tool pay { confirm "Sure?" } }');
  const { pay } = guardTools(toolGuard({ agent: a }), { pay: { execute: () => "paid" } }).tools;
  const options = { toolCallId: "call_0", messages: [] };
  expect(await pay.needsApproval({ amount: 1 }, options)).toBe(true);
  await expect(pay.execute({ amount: 900 }, options)).rejects.toThrow("did not run");
  expect(await pay.execute({ amount: 1 }, options)).toBe("paid");
  await expect(pay.execute({ amount: 1 }, options)).rejects.toThrow("did not run");
});
