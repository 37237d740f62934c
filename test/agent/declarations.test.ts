import { expect, test } from "vitest";
import { typeErrors } from "../support/types.ts";

const POLICY = `
contract Refund { amount: number, note: string = "" }
agent base(state: { open: bool }) { tool "get_*", "a\`\${b}*" {} }
agent desk(state: { cap: number }) extends base {
  tool refund, "pay_*"(call: Refund) { rule under { require call.amount <= state.cap } }
  tool "pay_cash" { confirm "Sure?" }
}
agent open { default allow  tool refund(call: Refund) {} }
`;

const CONSUMER = `
import { Session } from "shieldlang/runtime";
import { desk, open } from "./policy.js";
declare const tools: NonNullable<(typeof desk)["~types"]>["tools"];
[tools.refund.note, tools.pay_cash.note, tools.pay_card!.note] satisfies string[];
tools.get_order satisfies unknown;
// @ts-expect-error: no block names it
tools.drop;
const call = { tool: "refund", arguments: {}, now: 0 };
desk.admit(new Session(), { ...call, state: { open: true, cap: 5 } });
// @ts-expect-error: the parent's state is needed too
desk.admit(new Session(), { ...call, state: { cap: 5 } });
open["~types"]?.tools.anything;
open["~types"]?.tools.refund.amount satisfies number | undefined;
`;

test("an agent's declaration types its state and each tool's arguments", () => {
  expect(typeErrors(POLICY, CONSUMER)).toBe("");
});
