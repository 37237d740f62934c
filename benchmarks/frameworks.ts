// What an adapter adds to one tool call: the functions that the framework would call, without its loop or a model.
import { HumanMessage, ToolMessage } from "@langchain/core/messages";
import { median, table } from "./measure.ts";

const dist = (entry: string) => import(new URL(`../dist/${entry}.js`, import.meta.url).href);
const [{ compile }, { toolGuard }, ai, langchain, openai, claude] = await Promise.all(
  ["index", "llm", "ai", "langchain", "openai-agents", "claude-agent"].map(dist),
);

const { desk } = compile(`agent desk {
  tool send(call) {
    rule known { require session.trusts(call.to) }
    after { redact /\\d{3}-\\d{2}-\\d{4}/ }
  }
}`);

interface Load {
  readonly args: object;
  readonly result: string;
  readonly said: readonly string[];
}

const load = (bytes: number, messages: number): Load => {
  const text = "Your order left us today. ".repeat(bytes / 26);
  const said = Array.from({ length: messages }, (_, index) => `Write to ann@example.com about order ${index}`);
  return { args: { to: "ann@example.com", text }, result: text, said };
};
const LOADS = { "µs a call, 100 bytes": load(100, 1), "after 1,000 messages": load(100, 1000), "1 MB": load(1e6, 1) };

type Guard = ReturnType<typeof toolGuard>;

const ADAPTERS: Record<string, (guard: Guard, load: Load) => () => Promise<unknown>> = {
  "`wrap`"(guard, { args, result }) {
    const send = guard.wrap("send", () => result);
    return () => send(args);
  },
  "Vercel AI SDK"(guard, { args, result, said }) {
    const { send } = ai.guardTools(guard, { send: { execute: () => result } }).tools;
    const messages = said.map((content) => ({ role: "user", content }));
    return async () => {
      const options = { toolCallId: "1", messages: [...messages] };
      return (await send.needsApproval(args, options)) || send.execute(args, options);
    };
  },
  LangChain(guard, { args, result, said }) {
    const { wrapToolCall } = langchain.guardMiddleware(guard);
    const state = { messages: said.map((text) => new HumanMessage(text)) };
    const request = { toolCall: { id: "1", name: "send", args }, state, runtime: {} };
    const reply = new ToolMessage({ content: result, tool_call_id: "1" });
    return async () => (await wrapToolCall(request, () => reply)).content;
  },
  "OpenAI Agents SDK"(guard, { args, result }) {
    const make = ({ name, execute }: { name: string; execute: (...given: unknown[]) => unknown }) => ({
      name,
      needsApproval: () => false,
      invoke: (context: unknown, _: string, details: unknown) => execute(args, context, details),
    });
    const send = openai.guardedTool(guard, make)({ name: "send", execute: () => result });
    const toolCall = { callId: "1", arguments: JSON.stringify(args) };
    return async () => (await send.needsApproval({}, args, "1")) || send.invoke({}, toolCall.arguments, { toolCall });
  },
  "Claude Agent SDK"(guard, { args, result }) {
    const { PreToolUse, PostToolUse } = claude.guardOptions(guard, {}).hooks;
    const input = { tool_name: "send", tool_use_id: "1", tool_input: args, tool_response: result };
    return async () => {
      await PreToolUse[0].hooks[0](input);
      return (await PostToolUse[0].hooks[0](input)).hookSpecificOutput.updatedToolOutput;
    };
  },
};

async function time(adapter: (typeof ADAPTERS)[string], given: Load): Promise<number> {
  const guard = toolGuard({ agent: desk });
  for (const text of given.said) await guard.user(text);
  const call = adapter(guard, given);
  const times = [];
  for (const end = performance.now() + 700; performance.now() < end; ) {
    const start = performance.now();
    const result = await call();
    times.push((performance.now() - start) * 1000);
    if (result !== given.result) throw new Error(`the call gave ${String(result).slice(0, 200)}`);
  }
  return median(times);
}

const rows = [];
for (const [name, adapter] of Object.entries(ADAPTERS)) {
  const row: (string | number)[] = [name];
  for (const given of Object.values(LOADS)) row.push(await time(adapter, given));
  rows.push(row);
}
console.log(table(["Through", ...Object.keys(LOADS)], rows));
