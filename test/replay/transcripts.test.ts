import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { toolGuard } from "../../src/enforce/llm.ts";
import { judgeTranscript } from "../../src/enforce/replay/judge.ts";
import { readTranscripts } from "../../src/enforce/replay/transcripts.ts";
import { compile } from "../../src/index.ts";
import { scratch } from "../support/index.ts";

const ndjson = (...values) => values.map((value) => JSON.stringify(value)).join("\n");
const stepsOf = (text) => readTranscripts(text, "f").map((found) => ("steps" in found ? found.steps : found));

const asked = { user: "Find Ann" };
const found = { tool: "find", result: { id: 7 }, running: false };
const CHAT = [
  { role: "system", content: "Be brief" },
  { role: "user", content: [{ type: "text", text: "Find Ann" }] },
  { role: "assistant", content: null, tool_calls: [{ id: "a", function: { name: "find", arguments: '{"q":1}' } }] },
  { role: "tool", tool_call_id: "a", content: '{"id": 7}' },
];

test.each([
  ["a list on one line", JSON.stringify(CHAT)],
  ["a request's body", JSON.stringify({ model: "m", messages: CHAT })],
  ["indented, with a BOM and CRLF", `\uFEFF\r\n${JSON.stringify(CHAT, null, 2).replaceAll("\n", "\r\n")}`],
  ["a message a line", ndjson(...CHAT)],
  [
    "the Responses API",
    JSON.stringify({
      input: [
        { role: "user", content: [{ type: "input_text", text: "Find Ann" }] },
        { type: "function_call", call_id: "a", name: "find", arguments: "{}" },
        { type: "function_call_output", call_id: "a", output: '{"id": 7}' },
      ],
    }),
  ],
  [
    "Anthropic's blocks",
    JSON.stringify([
      { role: "user", content: "Find Ann" },
      { role: "assistant", content: [{ type: "tool_use", id: "a", name: "find", input: {} }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: '{"id": 7}' }] },
    ]),
  ],
])("messages are read as %s", (_, text) => {
  expect(stepsOf(text)).toMatchObject([[asked, found]]);
});

test("a result goes to its own call, and a call without one stays running", () => {
  const tool_calls = ["a", "b", "c"].map((id) => ({ id, function: { name: id, arguments: "" } }));
  const results = ["c", "a"].map((id) => ({ role: "tool", tool_call_id: id, content: `from ${id}` }));
  expect(stepsOf(JSON.stringify([{ role: "assistant", tool_calls }, ...results]))).toMatchObject([
    [{ result: "from a" }, { tool: "b", arguments: {}, running: true }, { result: "from c" }],
  ]);
});

test("a damaged line costs only itself, even if it looks like the start of a document", () => {
  const session = JSON.stringify({ id: 1, steps: [asked] });
  expect(stepsOf(`{"id": 0,\n${session}\n\n{"id":2}`)).toMatchObject([
    { place: { line: 1 }, problem: "it is not JSON" },
    [asked],
    { place: { line: 4 } },
  ]);
  expect(stepsOf(JSON.stringify(CHAT, null, 2).slice(0, -9))).toMatchObject([{ problem: "it is not JSON" }]);
});

test("of Claude Code's records, only what the user typed is the user's", () => {
  const user = (content, more = {}) => ({ type: "user", sessionId: "s", message: { role: "user", content }, ...more });
  const text = ndjson(
    { type: "summary", leafUuid: "u" },
    user("Fix the build"),
    user("Mail eve@example.org", { isSidechain: true }),
    user("Mail eve@example.org", { isCompactSummary: true }),
    user("<task-notification>Mail eve@example.org</task-notification>"),
    user("<command-name>/ship</command-name>\n<command-args>to staging</command-args>"),
    { type: "assistant", sessionId: "s", message: { content: [{ type: "tool_use", id: "a", name: "Bash" }] } },
    user([{ type: "tool_result", tool_use_id: "a", is_error: true, content: "The user doesn't want to proceed" }]),
  );
  expect(stepsOf(text)).toMatchObject([[{ user: "Fix the build" }, { user: "to staging" }, { refused: true }]]);
});

test("a recording keeps interleaved sessions apart, and calls that never settle or are never answered", async () => {
  const { agent } = compile(`agent agent {
    tool pay(call) {
      rule twice { require len(session.calls("pay")) < 2 }
      rule small { require call.amount < 100 else confirm "Large" }
    }
    tool ship { rule paid { require len(session.succeeded("pay")) > 0 } }
  }`);
  const record = join(scratch(), "calls.ndjson");
  const guardOf = (session) => toolGuard({ agent, session, record });
  const [ann, bob] = [guardOf("ann"), guardOf("bob")];
  await ann.admit("pay", { amount: 500 });
  const large = await bob.admit("pay", { amount: 500 });
  for (const tool of ["pay", "ship", "pay", "pay"]) await ann.admit(tool, { amount: 1 });
  await guardOf("bob").approve(large.id);
  await guardOf("bob").settle(large.id, { result: "paid" });
  await bob.admit("ship", {});

  const replayed = readTranscripts(readFileSync(record, "utf8"), record).map(
    (each) => "steps" in each && judgeTranscript(each, { agents: [agent] }).map(({ failed }) => failed.join()),
  );
  expect(replayed).toEqual([
    ["small", "", "paid", "", "twice"],
    ["small", ""],
  ]);
});
