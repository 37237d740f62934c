import { expect, test } from "vitest";
import { endingOf } from "../../src/enforce/replay/messages.ts";
import { endingOfMcp, redactContent } from "../../src/enforce/tools/content.ts";
import { agentIn, Talk } from "./support.ts";

const agent = agentIn(String.raw`agent a { tool pay { after { redact secrets, /\d{16}/ } } }`);
const card = 4111111111111111;

test.each([
  [card, "***"],
  [
    { cards: [card, 7], password: 1234, max_tokens: 50 },
    { cards: ["***", 7], password: "***", max_tokens: 50 },
  ],
  [`{"card": ${card}, "password":1234, "n": [1.50]}`, '{"card": "***", "password":"***", "n": [1.50]}'],
])("a match in a number is redacted: %j", (result, shown) => {
  expect(new Talk(agent).run("pay", {}, result).result).toEqual(shown);
});

test("a number in a host's own field stays a number", () => {
  const message = { structuredContent: { card }, _meta: { card, page: 2 } };
  expect(redactContent(message, agent.tool("pay").redactors)).toEqual({
    structuredContent: { card: "***" },
    _meta: { card: 0, page: 2 },
  });
});

test.each([
  [{ type: "text", text: '"ann"' }, "ann"],
  [{ type: "text", text: "42" }, "42"],
  [{ type: "resource", resource: { text: '{"id": 1}' } }, { id: 1 }],
])("a replay reads %j as live enforcement does", (block, result) => {
  const message = { content: [block] };
  expect([endingOf(message), endingOfMcp(message)]).toEqual([{ result }, { result }]);
});
