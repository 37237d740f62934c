import { expect, test, vi } from "vitest";
import { correctionLoop } from "../../src/enforce/llm.ts";
import { compile } from "../../src/library/compile.ts";

const { pay: ruleset } = compile(`
  contract Payment { amount: number }
  ruleset pay(proposal: Payment, state) {
    rule funded { require proposal.amount <= state.balance else "At most {state.balance}" }
    rule small { require proposal.amount <= 50 else confirm "That is a lot" }
  }
`).rulesets;

function loop(replies: string[], options: object = {}) {
  const model = async () => replies.shift() as string;
  return correctionLoop({ ruleset, state: { balance: 100 }, prompt: "Pay the bill", model, ...options });
}

test("feeds each refusal back, and returns the repaired value with every attempt", async () => {
  const result = await loop(["Sorry?", '{"amount": 500}', "```json\n{'amount': '20',}\n```"]);
  expect(result).toMatchObject({ accepted: true, value: { amount: 20 } });
  expect(result.attempts.map(({ verdict }) => verdict.decision)).toEqual(["deny", "deny", "allow"]);
  expect(result.attempts[2]?.prompt).toMatch(/^Pay the bill.*"amount": 500.*REJECTED.*1\. At most 100/s);
});

test("stops at the limit with no value", async () => {
  const result = await loop(['{"amount": 500}', '{"amount": 400}', '{"amount": 1}'], { maxAttempts: 2 });
  expect(result).toMatchObject({ accepted: false, decision: "deny", attempts: { length: 2 } });
  expect(result).not.toHaveProperty("value");
});

test.each([
  [undefined, false],
  [() => false, false],
  [() => "no", false],
  [async () => true, true],
])("a proposal that needs confirmation ends the loop (%#)", async (approve, accepted) => {
  const result = await loop(['{"amount": 60}', '{"amount": 50}'], { approve });
  expect([result.accepted, result.value, result.attempts.length]).toEqual([
    accepted,
    accepted ? { amount: 60 } : undefined,
    1,
  ]);
});

test("a bad limit or state is refused before the model is asked", async () => {
  const model = vi.fn();
  await expect(loop([], { model, maxAttempts: 0 })).rejects.toThrow(/maxAttempts/);
  await expect(loop([], { model, state: { balance: Number.NaN } })).rejects.toThrow(/state.balance/);
  expect(model).not.toHaveBeenCalled();
});

test("a model that gives no text is an error", async () => {
  await expect(loop([], { model: async () => ({ amount: 1 }) })).rejects.toThrow(/must resolve to text/);
});
