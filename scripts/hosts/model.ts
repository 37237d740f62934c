// A model that makes the calls that it is told to, in the wire formats of Anthropic, OpenAI and Google.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** `input` is a text for a tool that takes no JSON. */
export interface ToolUse {
  readonly name: string;
  readonly input: object | string;
}

/** Is given all that the model has been sent, and gives its next call. With none, the model ends its turn. */
export type Script = (request: string) => ToolUse | undefined;

type Wire = (use: ToolUse | undefined, id: string) => readonly object[];

const anthropic: Wire = (use, id) => {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const content_block = use ? { type: "tool_use", id, name: use.name, input: {} } : { type: "text", text: "" };
  const delta = use
    ? { type: "input_json_delta", partial_json: JSON.stringify(use.input) }
    : { type: "text_delta", text: "Done" };
  return [
    { type: "message_start", message: { id, type: "message", role: "assistant", model: "mock", content: [], usage } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: use ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
};

function responsesItem(use: ToolUse | undefined, call_id: string): object {
  if (!use) return { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done" }] };
  if (typeof use.input === "string") return { type: "custom_tool_call", call_id, ...use };
  return { type: "function_call", call_id, name: use.name, arguments: JSON.stringify(use.input) };
}

const openai: Wire = (use, id) => [
  { type: "response.created", response: { id } },
  { type: "response.output_item.done", item: responsesItem(use, id) },
  { type: "response.completed", response: { id } },
];

const google: Wire = (use) => {
  const part = use ? { functionCall: { name: use.name, args: use.input } } : { text: "Done" };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
};

const WIRES: readonly (readonly [path: RegExp, Wire])[] = [
  [/\/messages(\?|$)/, anthropic],
  [/\/responses$/, openai],
  [/:streamGenerateContent/, google],
];

/** Serves on loopback until it is closed. A request that does not offer `tool`, such as for a title, gets no call. */
export async function serveModel(tool: string, script: Script): Promise<{ url: string; close(): void }> {
  let replies = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [, wire] = WIRES.find(([path]) => path.test(request.url ?? "")) ?? [];
    if (!wire || request.method !== "POST") return response.writeHead(404).end("{}");
    const use = body.includes(`"name":"${tool}"`) ? script(body) : undefined;
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of wire(use, `call_${++replies}`)) {
      response.write(`${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    return response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
