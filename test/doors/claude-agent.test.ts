import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { guardOptions } from "../../src/enforce/frameworks/claude-agent.ts";
import { toolGuard } from "../../src/enforce/llm.ts";
import { compile } from "../../src/index.ts";
import { serve } from "../llm/model-server.ts";
import { httpServer } from "../mcp/sdks.ts";
import { SHIELD, scratch, standInEnv } from "../support/index.ts";
import { POLICY, STATE } from "./conversations.ts";
import { conforms } from "./door.ts";
import { asMcpResult, peers, Script, TOOLS } from "./script.ts";

const sdk = peers?.claude;
// It warns that `allowedTools` keeps calls from `canUseTool`. Those that a hook asks about still get there.
vi.spyOn(process, "emitWarning").mockImplementation(() => {});

/** Claude Code's settings for a model on loopback. `reply` gives its next call, for the result of the last. */
async function mockModel(reply, cwd = scratch()) {
  const { url, received } = await serve(({ path, body }) => {
    const { messages, tools } = /^\/v1\/messages(\?|$)/.test(path) ? JSON.parse(body) : {};
    if (!messages) return { status: 404 };
    const results = messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result");
    const call = tools?.length > 0 && reply(results.at(-1));
    const [block, delta] = call
      ? [
          { type: "tool_use", id: `toolu_${call.id}`, name: call.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.arguments) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: "Done" },
        ];
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = {
      id: `msg_${received.length}`,
      type: "message",
      role: "assistant",
      model: "mock",
      content: [],
      usage,
    };
    const events = [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
    const stream = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
    return { headers: { "content-type": "text/event-stream" }, body: stream };
  });
  const env = {
    ...standInEnv(),
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "sk-ant-made-up",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  const options = { cwd, env, settingSources: [], permissionMode: "default", persistSession: false, tools: [] };
  return { options, sent: () => received.map(({ body }) => body).join() };
}

const modelFollowing = (script) =>
  mockModel((result) => {
    const call = script.next(result);
    return call && { ...call, tool: `mcp__desk__${call.tool}` };
  });

async function run(prompt, options) {
  for await (const _ of sdk.query({ prompt, options }));
}

conforms(
  "Claude Agent SDK",
  async (steps) => {
    const script = new Script(steps);
    const { options } = await modelFollowing(script);
    const handler = async (args) => asMcpResult(script.call.run(args));
    const canUseTool = async () => (script.call.ask() ? { behavior: "allow" } : { behavior: "deny", message: "No" });
    for (const prompt of script.prompts()) {
      const tools = TOOLS.map(([name, schema]) => sdk.tool(name, name, schema.shape, handler));
      const mcpServers = { desk: sdk.createSdkMcpServer({ name: "desk", tools }) };
      await run(
        prompt,
        guardOptions(script.guard(), { ...options, mcpServers, allowedTools: ["mcp__desk"], canUseTool }),
      );
    }
  },
  { skip: !sdk, except: ["an error is redacted"] },
);

conforms(
  "Claude Code as a client of shield mcp, with a server of SDK 2",
  async (steps) => {
    const script = new Script(steps);
    const { options } = await modelFollowing(script);
    const handler = async (args) => asMcpResult(script.call.run(args));
    const { url, requests } = await httpServer(
      2,
      TOOLS.map(([name, inputSchema]) => [name, { inputSchema }, handler]),
    );
    const state = join(scratch({ "state.json": JSON.stringify(STATE) }), "state.json");
    const args = [SHIELD, "mcp", "--policy", POLICY, "--state", state, "--url", url];
    const mcpServers = { desk: { command: process.execPath, args, alwaysLoad: true } };
    const onElicitation = async () => ({ action: script.call.ask() ? "accept" : "decline", content: {} });
    const [prompt] = script.prompts();
    await run(prompt, { ...options, mcpServers, allowedTools: ["mcp__desk"], onElicitation });
    expect(requests.at(-1).headers.get("mcp-protocol-version")).toBe("2026-07-28");
  },
  // It answers by itself for a tool that is hidden from it.
  { skip: !sdk, hearsUser: false, except: ["tools that are listed, denied and unlisted"] },
);

describe.skipIf(!sdk)("with built-in tools", () => {
  const { coder } = compile(`agent coder(state) {
    tool Read {
      after {
        redact /\\d{3}-\\d{2}-\\d{4}/
        rule public { require not result.file.content.contains("INTERNAL") else "Not for you" }
      }
    }
    tool Bash { after { redact /\\d{3}-\\d{2}-\\d{4}/ } }
    tool Write { rule open { require state.open else confirm "Closed" } }
  }`);

  async function play(makeCalls, guarded = {}, extra = {}) {
    const cwd = scratch({ "ssn.txt": "Hers is 123-45-6789", "plan.txt": "INTERNAL: sell up" });
    const calls = makeCalls(cwd).map(([tool, args], id) => ({ id, tool, arguments: args }));
    const { options, sent } = await mockModel(() => calls.shift(), cwd);
    const tools = ["Read", "Bash", "Write"];
    const guard = toolGuard({ agent: coder, state: { open: false }, ...guarded });
    await run("Go", guardOptions(guard, { ...options, tools, allowedTools: tools, ...extra }));
    return { sent: sent(), wrote: existsSync(join(cwd, "new.txt")) };
  }
  const write = (cwd) => [["Write", { file_path: join(cwd, "new.txt"), content: "x" }]];

  test("their output is redacted, or withheld", async () => {
    const { sent } = await play((cwd) =>
      ["ssn.txt", "plan.txt"].map((name) => ["Read", { file_path: join(cwd, name) }]),
    );
    expect(sent).toMatch(/Hers is.*Not for you/);
    expect(sent).not.toMatch(/45-6789|sell up/);
  });

  test("an error that would be redacted ends the run before the model sees it", async () => {
    const { sent } = await play(() => [["Bash", { command: "cat ssn.txt; exit 1" }]]);
    expect(sent).not.toContain("Hers is");
  });

  test("a call does not run if the state cannot be loaded, or if nobody can be asked", async () => {
    const failed = await play(write, { state: () => Promise.reject(new Error("db-password")) });
    expect(failed).toEqual({ wrote: false, sent: expect.stringContaining("could not be judged") });
    expect(failed.sent).not.toContain("db-password");
    expect(await play(write)).toEqual({ wrote: false, sent: expect.stringContaining("Nobody can be asked") });
    expect((await play(write, { approve: () => true })).wrote).toBe(true);
  });

  test.each(["acceptEdits", "dontAsk", "auto"])(
    "in the mode %s, only a yes runs a call that asks",
    async (permissionMode) => {
      const canUseTool = async () => ({ behavior: "deny", message: "No" });
      expect((await play(write, {}, { permissionMode, canUseTool })).wrote).toBe(false);
    },
  );

  test("a yes does not cover arguments that are changed with it", async () => {
    const canUseTool = async (_, input) => ({ behavior: "allow", updatedInput: { ...input, content: "y" } });
    expect((await play(write, {}, { canUseTool })).wrote).toBe(false);
  });
});
