// A proof is sound if the formulas never rule out what really happens. So each input is pinned, and the solver must
// find that the decision of the generated code is possible.
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { PROPOSAL, refusalsOf, STATE } from "../../compiler/analyze/model/refusals.ts";
import type { Ruleset } from "../../compiler/ir/program.ts";
import { areSame } from "../../compiler/symbolic/equality.ts";
import { Query } from "../../compiler/symbolic/smt/query.ts";
import { and, anyOf, not } from "../../compiler/symbolic/smt/term.ts";
import { literal } from "../../compiler/symbolic/value.ts";
import type { Json } from "../../runtime/json.ts";
import { Judge } from "../../src/author/diff/judge.ts";
import { Z3Solver } from "../../src/author/diff/z3.ts";
import { TYPED, UNTYPED } from "./cases.ts";
import { policyFile } from "./support.ts";

const solver = new Z3Solver();
afterAll(() => solver.close());

const CONDITIONS = [...new Set([...TYPED, ...UNTYPED].map(([before]) => before))];

const number = fc.constantFrom(0, 1, 2, 3, -1, -2.5, 0.3, 5, 6);
const text = fc.constantFrom("", "a", "b", "ab", "x", "drop it", "Kill", "AB", "😀", "a\nb", "12", "/srv/a", " YES");
const odd = fc.constantFrom<Json>(null, true, 1, "a", [], [1, "a"], [[1]], {}, { b: null }, { b: [1] });
const usually = (value: fc.Arbitrary<Json>): fc.Arbitrary<Json> => fc.oneof({ arbitrary: value, weight: 8 }, odd);
const list = (item: fc.Arbitrary<Json>): fc.Arbitrary<Json> => usually(fc.array(usually(item), { maxLength: 3 }));
const object = (fields: Record<string, fc.Arbitrary<Json>>): fc.Arbitrary<Json> =>
  fc.record(fields, { noNullPrototype: true });

const line = object({ sku: text, price: number, qty: number, tags: list(text) });
const inputs = fc.record({
  proposal: object({
    ...{ a: fc.oneof(number, number, text, odd), b: usually(number), n: usually(number), limit: fc.oneof(number, odd) },
    ...{ s: usually(text), t: usually(text), route: fc.constantFrom("iv", "im"), note: fc.oneof(text, odd) },
    ...{ xs: list(number), lines: list(line), items: list(line) },
  }),
  state: object({
    ...{ a: fc.oneof(number, odd), max: usually(number), now: number, names: list(text), list: list(text) },
    caps: usually(fc.dictionary(text, usually(number), { maxKeys: 2, noNullPrototype: true })),
  }),
});

const answers: unknown[] = [];

test.each(CONDITIONS.map((condition, seed) => ({ condition, seed })))("$condition", async ({ condition, seed }) => {
  const { program } = policyFile(`ruleset r(p, s) { rule a { require ${condition} else confirm "x" } }`);
  const judge = new Judge(program, "r", {});
  const refusals = refusalsOf(judge.declarations, judge.declaration as Ruleset);
  const refused = anyOf(refusals.map(({ when }) => when));
  const denied = anyOf(refusals.flatMap(({ decision, when }) => (decision === "deny" ? when : [])));
  const modelled = { allow: not(refused), confirm: and(refused, not(denied)), deny: denied };

  // One input for each decision that turns up.
  const samples = fc.sample(inputs, { seed, numRuns: 12 });
  for (const [decision, input] of new Map(samples.map((it) => [judge.rule(it)?.decision ?? "deny", it]))) {
    const read = (side: Json, name: string): Json =>
      Object.fromEntries(Object.entries(side as object).filter(([key]) => condition.includes(`${name}.${key}`)));
    const pinned = and(
      areSame(PROPOSAL, literal(read(input.proposal, "p"))),
      areSame(STATE, literal(read(input.state, "s"))),
    );
    const answer = await solver.solve(new Query(and(modelled[decision], pinned)).script(), 300, () => true);
    expect(answer, `${decision} for ${JSON.stringify(input)}`).not.toBe("impossible");
    answers.push(answer);
  }
});

test("the solver decided nearly all of them, so they could have failed", () => {
  expect(answers.length).toBeGreaterThanOrEqual(CONDITIONS.length);
  expect(answers.filter((answer) => answer === "undecided").length / answers.length).toBeLessThan(0.15);
});
