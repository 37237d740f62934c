import { runInNewContext } from "node:vm";
import fc from "fast-check";
import Fraction from "fraction.js";
import { expect, test } from "vitest";
import { emitModule, instantiate } from "../../compiler/emit/index.ts";
import { compileProgram } from "../../compiler/index.ts";
import { anchor, compile } from "../../src/index.ts";
import { shippedResolver } from "../../src/system/resolver.ts";
import { chooser, data, RUNS, ruleset } from "./generate.ts";

test.each([true, false])("optimised and unoptimised code agree, and check with validate (contracts: %s)", (typed) => {
  const inputs = fc.sample(data(!typed), { seed: 1, numRuns: 24 });
  const decisions = new Set();
  const property = fc.property(
    chooser.map((next) => ruleset(next, typed)),
    (text) => {
      const { program } = compileProgram({ path: "p.shield", text }, shippedResolver);
      const [fast, plain] = [true, false].map((optimize) => instantiate(emitModule(program, { optimize })).r);
      const outline = ({ decision, results }) =>
        JSON.stringify([decision, results.map(({ status, messages }) => [status, messages.length])]);
      for (const state of inputs.slice(0, 4)) {
        const anchored = anchor(state);
        for (const proposal of inputs) {
          const expected = plain.validate(proposal, state);
          const where = JSON.stringify({ proposal, state });
          expect(outline(fast.validate(proposal, anchored)), where).toBe(outline(expected));
          expect([fast.check(proposal, anchored), fast.check(proposal, state)], where).toEqual([
            expected.valid,
            expected.valid,
          ]);
          expect(expected.errors.join()).not.toContain("The proposal could not be evaluated");
          decisions.add(expected.decision);
        }
      }
    },
  );
  fc.assert(property, { seed: 2, numRuns: RUNS, endOnFailure: true });
  expect(decisions.size).toBe(3);
});

/** Other ways in which a host might hold a value. Some stand for it, and the rest must be refused when read. */
const DISGUISES: Record<string, [isFaithful: boolean, disguise: (value) => unknown]> = {
  anchor: [true, anchor],
  "another copy's anchor": [true, (value) => Object.create({ [Symbol.for("shieldlang.anchor")]: value })],
  "another realm": [true, (value) => runInNewContext(`(${JSON.stringify(value)})`)],
  hidden: [true, (value) => redefine(value, (each) => ({ value: each }))],
  getters: [true, (value) => redefine(value, (each) => ({ get: () => each, enumerable: true }))],
  toJSON: [false, (value) => ({ ...Object(value), toJSON: () => value })],
  inherited: [false, (value) => Object.create({ ...Object(value), row: true })],
  map: [false, (value) => new Map(Object.entries(Object(value)))],
  boxed: [false, (value) => Object(typeof value === "object" ? Symbol() : value)],
  function: [false, (value) => () => value],
};

function redefine(value, describe) {
  if (value?.constructor !== Object) return value;
  const entries = Object.entries(value).map(([key, each]) => [key, describe(each)]);
  return Object.defineProperties({}, Object.fromEntries(entries));
}

test.each([true, false])("check agrees with validate on a host's own kinds of value (contracts: %s)", (typed) => {
  const inputs = fc.sample(data(false), { seed: 4, numRuns: 6 });
  let allowed = 0;
  const property = fc.property(
    chooser.map((next) => ruleset(next, typed)),
    (text) => {
      const { r } = compile(text);
      for (const [proposal, state] of inputs.map((input, at) => [input, inputs.at(at - 1)])) {
        const plain = r.validate(proposal, state).valid;
        allowed += Number(plain);
        for (const key of [undefined, ...Object.keys(state)]) {
          const replaced = (change) => (key ? { ...state, [key]: change(state[key]) } : change(state));
          // The part is read if a value that no rule can use changes the answer.
          const isRead =
            plain &&
            !r.check(
              proposal,
              replaced(() => Symbol()),
            );
          for (const [name, [isFaithful, disguise]] of Object.entries(DISGUISES)) {
            const given = replaced(disguise);
            const [checked, valid] = [r.check(proposal, given), r.validate(proposal, given).valid];
            const expected = isFaithful ? [plain, plain] : [plain && !isRead, false];
            expect([checked, valid], `${name} at ${key} in ${JSON.stringify({ proposal, state })}`).toEqual(expected);
          }
        }
      }
    },
  );
  fc.assert(property, { seed: 5, numRuns: RUNS / 2, endOnFailure: true });
  expect(allowed).toBeGreaterThan(10);
});

test("comparisons next to a tie agree with exact fractions", () => {
  const formulas = {
    "p.a + p.b - p.c": (a, b, c) => a.add(b).sub(c),
    "p.a * p.b + p.c": (a, b, c) => a.mul(b).add(c),
    "(p.a - p.b) / p.c": (a, b, c) => a.sub(b).div(c),
    "[p.a, p.b, p.c].map(x => x * p.a).sum()": (a, b, c) => a.add(b).add(c).mul(a),
    "p.a / (p.b + p.c * 1.0000001) * p.b": (a, b, c) => a.div(b.add(c.mul("1.0000001"))).mul(b),
    "abs(p.a - p.b) * p.c / 3": (a, b, c) => a.sub(b).abs().mul(c).div(3),
  };
  const exact = (value: number) => {
    const [digits, exponent] = value.toExponential().split("e");
    return new Fraction(digits).mul(new Fraction(10).pow(Number(exponent)));
  };
  const decimal = fc
    .tuple(
      fc.integer({ min: -99_999, max: 99_999 }).filter(Boolean),
      fc.oneof(fc.integer({ min: -4, max: 2 }), fc.integer({ min: -140, max: 140 })),
    )
    .map(([digits, exponent]) => Number(`${digits}e${exponent}`));

  for (const [formula, compute] of Object.entries(formulas)) {
    const { r } = compile(
      `ruleset r(p) { rule below { require ${formula} < p.t } rule equal { require ${formula} == p.t } }`,
    );
    const inDoubles = new Function(
      "p",
      `return ${formula.replace("abs", "Math.abs").replace("sum()", "reduce((a, b) => a + b)")}`,
    );
    const property = fc.property(
      decimal,
      decimal,
      decimal,
      fc.integer({ min: -2, max: 2 }),
      fc.boolean(),
      (a, b, c, steps, short) => {
        const near = inDoubles({ a, b, c }) * (1 + steps * Number.EPSILON);
        const t = short ? Number(near.toPrecision(14)) : near;
        const order = compute(exact(a), exact(b), exact(c)).compare(exact(t));
        expect(r.validate({ a, b, c, t }).results.map(({ status }) => status === "passed")).toEqual([
          order < 0,
          order === 0,
        ]);
      },
    );
    fc.assert(property, { seed: 3, numRuns: RUNS * 10 });
  }
});
