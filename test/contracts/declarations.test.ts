import { expect, test } from "vitest";
import { declarationsOf, typeErrors } from "../support/types.ts";

const POLICY = `
/// An order. */ declare const forged: 1; /*
/// It may have parts.
contract Order {
  /// How many.
  count: int = 1
  "first name"?: string | null
  tags: ("a" | "\\"; forged")[]
  parts?: Order[]
  prices: map<number>
}
contract class { new: bool  ... }
contract OrderInput { nothing: {} }
ruleset delete(proposal: Order, state: { cap: number = 5 }) { rule under { require proposal.count <= state.cap } }
ruleset shield(proposal) { rule any { require proposal.ok } }
`;

const CONSUMER = `
import { class as Class, Order, delete as remove, rulesets } from "./policy.js";
const count: number | undefined = remove.guard("", {}).value?.count;
const report = Order.repair("");
const repaired: Order | false = report.ok && report.value;
const given: unknown = 1;
if (Class.is(given)) given.new satisfies boolean;
// @ts-expect-error: a default may still be absent
if (Order.is(given)) given.count satisfies number;
// @ts-expect-error: the state is typed
rulesets.delete.check({}, { cap: "5" });
// @ts-expect-error: a contract is not a ruleset
rulesets.Order;
`;

test("declarations read well", async () => {
  await expect(declarationsOf(POLICY)).toMatchFileSnapshot("fixtures/policy.d.ts.snap");
});

test("a strict consumer type-checks against them", () => {
  expect(typeErrors(POLICY, CONSUMER)).toBe("");
});
