import { expect, test } from "vitest";
import { typeErrors } from "../support/types.ts";

const POLICY = `
contract Refund { order_id: string  amount: number  note?: string }
contract Desk { limit: number  region: string = "eu" }

agent support(state: Desk) {
  tool "get_*", list_orders {}
  tool refund(call: Refund) { rule limit { require call.amount <= state.limit } }
}
agent stateless { default allow }
ruleset refund(call: Refund, state) { rule limit { require call.amount <= state.limit } }
`;

const CONSUMER = `
import { anchor, load } from "shieldlang";
import { fileStore } from "shieldlang/exec";
import { toolGuard } from "shieldlang/llm";
import { type Refund, refund, stateless, support } from "./policy.js";

const guard = toolGuard({ agent: support, state: () => ({ limit: 5 }), store: fileStore("x"), shadow: stateless });
toolGuard({ agent: support, state: anchor({ limit: 5 }), shadow: support });
toolGuard({ agent: support, state: async (call) => ({ limit: call.tool === "refund" ? call.arguments.amount : 0 }) });
toolGuard({ agent: stateless }).wrap("anything", (args: { id: number }) => args.id);
// @ts-expect-error: a field has the wrong type
toolGuard({ agent: support, state: () => ({ limit: "5" }) });
// @ts-expect-error: a field is missing
toolGuard({ agent: support, state: async () => ({ region: "us" }) });
// @ts-expect-error: an anchor is checked too
toolGuard({ agent: support, state: anchor({ limit: "5" }) });
// @ts-expect-error: the agent needs a state
toolGuard({ agent: support });
// @ts-expect-error: a ruleset is not an agent
toolGuard({ agent: refund });

guard.wrap("refund", ({ amount }) => amount.toFixed());
guard.wrap("refund", (args: { order_id: string }, context: { user: string }) => args.order_id + context.user);
guard.wrap("get_order", (args: { id: number }) => args.id);
// @ts-expect-error: the contract has no such field
guard.wrap("refund", (args: Refund & { card: string }) => args.card);
// @ts-expect-error: the contract's field is optional
guard.wrap("refund", (args: { note: string }) => args.note);
// @ts-expect-error: a ruleset would go round the agent
guard.wrap(refund, () => "");

toolGuard().wrap(refund, ({ amount }) => amount.toFixed());
toolGuard().wrap(refund, (args: { order_id: string }) => args.order_id);
// @ts-expect-error: the contract has no such field
toolGuard().wrap(refund, (args: Refund & { card: string }) => args.card);

declare function pay(refund: Refund): Promise<string>;
let verdict = await guard.admit("refund", {});
if (verdict.decision === "confirm") verdict = await guard.approve(verdict.id);
if (verdict.valid) await guard.settle(verdict.id, { result: await pay(verdict.value) });
// @ts-expect-error: a call that is not valid may have no value
await pay(verdict.value);

const loaded = await load("policy.shield");
toolGuard({ agent: loaded.support!, state: ({ tool }) => ({ tool }) }).wrap("refund", pay);
`;

test("the types of toolGuard follow a built policy's contracts", () => {
  expect(typeErrors(POLICY, CONSUMER)).toBe("");
});
