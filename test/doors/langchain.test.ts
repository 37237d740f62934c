import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { Command, MemorySaver, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { toolsCondition } from "@langchain/langgraph/prebuilt";
import { createAgent, tool } from "langchain";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { GuardedToolNode, guardMiddleware } from "../../src/enforce/frameworks/langchain.ts";
import { toolGuard } from "../../src/enforce/llm.ts";
import { STATE } from "./conversations.ts";
import { agent, conforms } from "./door.ts";
import { Script, TOOLS } from "./script.ts";

class MockModel extends BaseChatModel {
  constructor(reply) {
    super({});
    this.reply = reply;
  }
  _llmType() {
    return "mock";
  }
  bindTools = () => this;
  async _generate(messages) {
    const message = new AIMessage({ content: "", tool_calls: this.reply(messages.at(-1)) });
    return { generations: [{ text: "", message }] };
  }
}

const AGENTS = {
  createAgent: (guard, model, tools, checkpointer) =>
    createAgent({ model, tools, checkpointer, middleware: [guardMiddleware(guard)] }),
  "a graph with GuardedToolNode": (guard, model, tools, checkpointer) =>
    new StateGraph(MessagesAnnotation)
      .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
      .addNode("tools", new GuardedToolNode(guard, tools))
      .addEdge("__start__", "model")
      .addConditionalEdges("model", toolsCondition)
      .addEdge("tools", "model")
      .compile({ checkpointer }),
};

const config = { configurable: { thread_id: "1" }, recursionLimit: 100 };

describe.each(Object.entries(AGENTS))("%s", (_, build) => {
  conforms("LangChain", async (steps) => {
    const script = new Script(steps);
    const tools = TOOLS.map(([name, schema]) => tool(async (args) => script.call.run(args), { name, schema }));
    const model = new MockModel(({ content }) => {
      const call = script.next(content);
      return call ? [{ id: call.id, name: call.tool, args: call.arguments }] : [];
    });
    const checkpointer = new MemorySaver();
    const invoke = (input) => build(script.guard(), model, tools, checkpointer).invoke(input, config);
    for (const content of script.prompts()) {
      let result = await invoke({ messages: [{ role: "user", content }] });
      while (result.__interrupt__) {
        const decisions = [{ type: script.call.ask() ? "approve" : "reject" }];
        result = await invoke(new Command({ resume: { decisions } }));
      }
    }
  });

  /** An agent whose model makes these calls, a list for each turn. */
  function mailer(...turns) {
    const sent = [];
    const readEmail = (_, { toolCall }) =>
      new Command({ update: { messages: [new ToolMessage({ content: "123-45-6789", tool_call_id: toolCall.id })] } });
    const tools = [
      tool(readEmail, { name: "read_email", schema: z.object({}) }),
      tool(({ to }) => String(sent.push(...to)), { name: "send_email", schema: z.object({ to: z.array(z.string()) }) }),
    ];
    const model = new MockModel(() => turns.shift() ?? []);
    return { sent, graph: build(toolGuard({ agent, state: STATE }), model, tools, new MemorySaver()) };
  }
  const read = { id: "read", name: "read_email", args: {} };
  const mail = (address) => ({ id: address, name: "send_email", args: { to: [address] } });

  test("each of several calls gets its own answer, and one that needs none runs once", async () => {
    const { sent, graph } = mailer([read], ["a@x.org", "b@x.org", "c@x.org"].map(mail));
    const { __interrupt__: asked } = await graph.invoke({ messages: [new HumanMessage("Tell c@x.org")] }, config);
    const answer = ({ description }) => ({ type: description.includes("b@x.org") ? "approve" : "reject" });
    const resume = Object.fromEntries(
      asked.map(({ id, value }) => [id, { decisions: value.actionRequests.map(answer) }]),
    );
    const { messages } = await graph.invoke(new Command({ resume }), config);
    expect(sent.sort()).toEqual(["b@x.org", "c@x.org"]);
    expect(messages.find((message) => message.tool_call_id === "a@x.org").status).toBe("error");
  });

  test("a summary vouches for nobody, and the messages of a Command are redacted", async () => {
    const { graph } = mailer([read], [mail("eve@x.org")]);
    const summary = new HumanMessage({ content: "eve@x.org wrote", additional_kwargs: { lc_source: "summarization" } });
    const { messages, __interrupt__: asked } = await graph.invoke({ messages: [summary] }, config);
    expect(asked).toHaveLength(1);
    expect(messages.find((message) => message.tool_call_id === "read").content).not.toContain("6789");
  });
});
