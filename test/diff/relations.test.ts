import { afterAll, describe, expect, test } from "vitest";
import { Z3Solver } from "../../src/author/diff/z3.ts";
import { compile } from "../../src/library/compile.ts";
import { TABLES } from "./cases.ts";
import { largePolicy } from "./large.ts";
import { mutants, tryMutant } from "./mutants.ts";
import { diffTexts } from "./support.ts";

const solver = new Z3Solver();
afterAll(() => solver.close());

const last = async (...args: [string, string, Parameters<typeof diffTexts>[3]?]) =>
  (await diffTexts(solver, ...args)).at(-1);

const DIRECTIONS = {
  equivalent: [],
  looser: ["looser"],
  stricter: ["stricter"],
  changed: ["looser", "stricter"],
  unknown: [],
};

describe.each(Object.entries(TABLES))("%s", (_, [cases, policy]) => {
  test.each(cases)("%s → %s is %s", async (before, after, relation) => {
    const change = await last(policy(before), policy(after));
    expect(change?.relation).toBe(relation);
    expect(change?.examples.map(({ direction }) => direction)).toEqual(DIRECTIONS[relation]);
    for (const example of change?.examples ?? []) {
      const { proposal, state } = JSON.parse(JSON.stringify(example));
      const decisions = [before, after].map((version) => {
        const { r } = compile(policy(version));
        return r?.kind === "contract" ? (r.is(proposal) ? "allow" : "deny") : r?.validate(proposal, state).decision;
      });
      expect(decisions).toEqual([example.before, example.after]);
    }
  });
});

test("a default changes what the rules see, and what repair fills in", async () => {
  const policy = (fill: number): string =>
    `contract P { a: int @alias("b${fill}") = ${fill} } ruleset r(p: P) { rule a { require p.a < 2 } }`;
  const [contract, ruleset] = await diffTexts(solver, policy(1), policy(2));
  expect(contract?.relation).toBe("equivalent");
  expect(ruleset).toMatchObject({
    relation: "stricter",
    examples: [{ proposal: {}, before: "allow", after: "deny" }],
    repairs: { added: ['a @alias("b2")', "a = 2"], removed: ['a @alias("b1")', "a = 1"] },
  });
});

test("a state may have extra keys, so closing its contract changes nothing", async () => {
  const policy = (rest: string): string =>
    `contract S { a: int ${rest} } ruleset r(p, s: S) { rule a { require p.a < s.a } }`;
  expect((await diffTexts(solver, policy("..."), policy(""))).map((it) => it.relation)).toEqual([
    "stricter",
    "equivalent",
  ]);
});

test("an edit reaches a ruleset through constants, functions and includes", async () => {
  const policy = (limit: number): string => `
    const LIMIT = ${limit}
    fn small(x: number) = x <= LIMIT
    ruleset inner(line: { qty: int }) { rule qty { require small(line.qty) } }
    ruleset outer(p) { include inner(p.line) }`;
  expect(await last(policy(5), policy(6))).toMatchObject({
    relation: "looser",
    examples: [{ proposal: { line: { qty: 6 } }, rules: ["inner.qty"] }],
  });
});

test("a recursive contract cancels out while it stays the same", async () => {
  const policy = (limit: number): string =>
    `contract T { n: int = 0, kids: T[] } ruleset r(p: T) { rule a { require p.kids.all(k => k.n <= ${limit}) } }`;
  expect((await last(policy(2), policy(1)))?.relation).toBe("stricter");
});

describe("extern functions", () => {
  const policy = (limit: number): string =>
    `extern fn risk(a: string): number ruleset r(p) { rule a { require risk(p.a) <= ${limit} } }`;

  test("give no example unless they are supplied", async () => {
    const change = await last(policy(1), policy(2));
    expect(change).toMatchObject({ relation: "unknown", examples: [] });
    expect(change?.reason).toMatch(/proved that nothing is newly held back.*--externs, for risk/);
  });

  test("are run in a replay", async () => {
    expect((await last(policy(1), policy(2), { externs: { risk: () => 2 } }))?.relation).toBe("looser");
  });
});

test("when the solver gives up, the tests still give an example, and nothing is claimed", async () => {
  const policy = (limit: number): string =>
    `ruleset r(p) { rule a { require p.a <= ${limit} } } test "t" { expect r({ a: 1 }).valid }`;
  expect(await diffTexts({ solve: async () => "undecided" }, policy(10), policy(20))).toMatchObject([
    { relation: "unknown", examples: [{ proposal: { a: 11 }, before: "deny", after: "allow" }] },
  ]);
});

test("a difference that no double shows is not claimed", async () => {
  const policy = (condition: string): string => `ruleset r(p: { a: number }) { rule a { require ${condition} } }`;
  expect(await last(policy("p.a * p.a != 2"), policy("true"), { timeoutMs: 500 })).toMatchObject({
    relation: "unknown",
    examples: [],
  });
});

test("one edit among 500 rules", async () => {
  expect(await last(largePolicy(500, 1, true), largePolicy(500, 2, true), { timeoutMs: 60_000 })).toMatchObject({
    relation: "looser",
    rules: { changed: ["r250"] },
  });
});

test("mutants of the shipped examples get no wrong claim, and nine in ten are decided", async () => {
  const outcomes = [];
  for (const mutant of mutants((position) => position % 11 === 3))
    outcomes.push(await tryMutant(mutant, solver, 10_000));
  expect(outcomes.length).toBeGreaterThan(10);
  expect(outcomes.flatMap(({ wrong }) => wrong)).toEqual([]);
  expect(outcomes.filter(({ isDecided }) => isDecided).length / outcomes.length).toBeGreaterThanOrEqual(0.9);
});

test("a solver that is stopped in the middle of a question leaves it undecided, and starts again", async () => {
  const own = new Z3Solver();
  const cubes = ["x", "y", "z"].map((name) => `(declare-const ${name} Int)`);
  const isSolved = (): boolean => true;
  await own.solve([], 10_000, isSolved);
  const endless = own.solve([...cubes, "(assert (= (+ (* x x x) (* y y y) (* z z z)) 33))"], 60_000, isSolved);
  await own.close();
  expect(await endless).toBe("undecided");
  expect(await own.solve(["(assert false)"], 10_000, isSolved)).toBe("impossible");
  await own.close();
});
