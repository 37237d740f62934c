// The passes that only `check` has, against code that has none. Rules here are mostly true, so that whole rulesets pass.
import fc from "fast-check";
import { afterEach, expect, test } from "vitest";
import { emitModule, instantiate } from "../../compiler/emit/index.ts";
import { compileProgram } from "../../compiler/index.ts";
import { anchor, compile } from "../../src/index.ts";
import { shippedResolver } from "../../src/system/resolver.ts";
import { chooser, RUNS } from "./generate.ts";

const DECLARATIONS = `
  contract Row { id: int  price: number  count: int = 1  tag?: string  box: Box = {}  ... }
  contract Data { a: number  b: number = 2  s: string  o?: number  rows: Row[]  spare: Row[] = []  byName: map<Row> = {}  ... }
  extern fn seen(x: number): bool
  fn worth(row: Row) = row.price * row.count
  contract Box { size: int = 2 }
  fn volume(box: Box) = box.size * box.size
  fn total(sizes: number[]) = sizes.sum()
  ruleset inner(row: Row, limit) { rule fits { require row.box.size + row.count < limit + 9 } }
`;

function ruleset(next: (choices: number) => number, typed: boolean): string {
  const pick = <T>(choices: T[]): T => choices[next(choices.length)];
  const root = () => pick(["p", "p", "s"]);
  const ofRow = (row: string) =>
    pick([`${row}.id`, `${row}.price`, `${row}.count`, `${row}.box.size`, `${row}.price * ${row}.count`]);
  const rowTest = (row: string) =>
    pick([
      `${ofRow(row)} <= ${scalar()} + 3`,
      `${ofRow(row)} != ${scalar()}`,
      `${ofRow(row)} >= 0`,
      `(${row}.tag ?? "a") != "b"`,
      `6 / ${row}.id > 0`,
      ...(next(3) === 0 ? [`volume(${row}.box) < 17`, `total([${row}.id / 3]) < 9`] : []),
      ...(next(6) === 0 ? [`worth(${row}) < 9`, `"count" in ${row}`, `len(${row}.box) == 1`, `seen(${row}.id)`] : []),
    ]);
  const rows = (): string =>
    next(3) > 0
      ? `${root()}.rows`
      : pick([
          () => `${rows()}.filter(kept => ${rowTest("kept")})`,
          () => `${rows()}.filter(kept => kept.id > 4)`,
          () => `${rows()}.map(same => same)`,
          () => `[...p.rows, ...${root()}.spare]`,
          () => `(p.a > 1 ? p.spare : ${root()}.rows)`,
        ])();
  const scalar = (): string =>
    pick([
      `${root()}.a`,
      `${root()}.a`,
      `${root()}.b`,
      `(${root()}.o ?? 1)`,
      `(p.a > 1 ? s.${typed ? "rows[1].id" : "o"} : 1)`,
      "(has(p.o) ? p.o * p.o : 1)",
      "s.a * 0.1",
      "(p.a > 1 ? 1 / s.a : 0)",
      "7",
    ]);
  const number = (): string =>
    pick([
      scalar,
      scalar,
      () => `${rows()}.map(row => ${ofRow("row")}).sum()`,
      () => `${rows()}.map((row, at) => at).sum()`,
      () => `${rows()}.count(row => ${rowTest("row")})`,
      () => `len(${rows()})`,
      () => `(${rows()}.find(row => ${rowTest("row")}).count ?? 0)`,
      () => `(${root()}.${pick(["rows[0]", "byName[p.s]"])}.box.size ?? 0)`,
    ])();
  const condition = (): string =>
    pick([
      () => `${number()} <= ${number()} + ${pick([1, 5, 30])}`,
      () => `${number()} != ${number()}`,
      () => `${rows()}.filter(kept => kept.id > 3).all((row, at) => at < ${1 + next(2)})`,
      () => `${rows()}.all(row => ${rowTest("row")})`,
      () => `not ${rows()}.any(row => not (${rowTest("row")}))`,
      () => `(${condition()} ${pick(["and", "or"])} ${condition()})`,
      () => `seen(${scalar()})`,
      () => pick(["p.s != s.s", 'p.s.lower() != "b"', "present(s.s)", "p.rows != s.rows"]),
    ])();
  const rule = (at: number): string => {
    const [gate, ending] = pick([...Array(6).fill(["", ""]), ["gate", ""], ["", 'else warn "w"']]);
    const when = next(4) === 0 ? `when ${condition()}` : "";
    const each = pick(["line", "each"]);
    const body = pick([
      () => `${when} require ${condition()}`,
      () => `for ${each}, at in ${rows()} ${when} require ${rowTest(each)} or at == ${next(3)}`,
    ])();
    return at === 1 && next(5) === 0
      ? `include inner(${root()}.rows[0], ${scalar()})`
      : `${gate} rule r${at} { ${body} ${ending} }`;
  };
  const rules = Array.from({ length: 1 + next(4) }, (_, at) => rule(at));
  return `${DECLARATIONS} ruleset r(${typed ? "p: Data, s: Data" : "p, s"}) {\n${rules.join("\n")}\n}`;
}

function samples(typed: boolean, extra = {}) {
  const number = fc.constantFrom(0, 1, 2, 3, 0.5, 0.1);
  const record = (fields, requiredKeys, defaulted) =>
    fc.record(fields, { requiredKeys: typed ? requiredKeys : [...requiredKeys, ...defaulted] });
  const box = record({ size: fc.nat(4), ...extra }, [], ["size"]);
  const tag = fc.constantFrom("a", "c", "b");
  const row = record({ id: fc.nat(9), price: number, count: fc.nat(3), tag, box }, ["id", "price"], ["count", "box"]);
  const rows = fc.array(row, { maxLength: 3 });
  const fields = { a: number, b: number, s: tag, o: number, rows, spare: rows, byName: fc.dictionary(tag, row) };
  const all = fc.sample(record(fields, ["a", "s", "rows"], ["b", "spare", "byName"]), { seed: 1, numRuns: 16 });
  return JSON.parse(JSON.stringify(all));
}

const nested = (levels: number): unknown => (levels === 0 ? 1 : { a: nested(levels - 1) });

/** Each changes one field of an object, or how the object holds it. */
const SPOILERS: ((object, key: string) => unknown)[] = [
  ...[Number.NaN, Infinity, undefined, null, "1", [], new Date(0), nested(300)].map((bad) => (object, key) => ({
    ...object,
    [key]: bad,
  })),
  (object) => ({ ...object, extra: nested(300) }),
  (object) => ({ ...object, extra: nested(200) }),
  (object) => ({ ...object, toJSON: () => 1 }),
  (object) => Object.assign(Object.create(null), object),
  (object) => Object.assign(new (class Fields {})(), object),
  (object, key) => Object.assign(Object.create({ [key]: object[key] }), { ...object, [key]: undefined }),
  (object, key) => ({ ...object, [key]: anchor(object[key]) }),
  (object, key) => Object.defineProperty({ ...object }, key, { get: () => object[key] }),
  (object, key) => Object.defineProperty({ ...object }, key, { value: {}, enumerable: false }),
  (object, key) => Object.defineProperty({ ...object, extra: nested(300) }, key, { enumerable: false }),
];

/** A copy in which one object, at any depth, is spoiled. */
function spoil(value, next: (choices: number) => number) {
  const keys = Object.keys(value);
  const key = keys[next(keys.length)];
  if (key === undefined) return value;
  if (Array.isArray(value)) return value.with(Number(key), spoil(value[key], next));
  const goesDeeper = typeof value[key] === "object" && next(3) > 0;
  return goesDeeper ? { ...value, [key]: spoil(value[key], next) } : SPOILERS[next(SPOILERS.length)](value, key);
}

test.each([true, false])("check gives the unoptimised verdict, and asks the host the same (contracts: %s)", (typed) => {
  const inputs = samples(typed);
  // Only a state may have keys that a closed contract does not name.
  const states = [...inputs, ...samples(typed, { extra: fc.nat(1) })];
  const counts = { true: 0, false: 0 };
  const property = fc.property(chooser, (next) => {
    const text = ruleset(next, typed);
    const { program } = compileProgram({ path: "p.shield", text }, shippedResolver);
    const asked = new Set<number>();
    const externs = { seen: (x: number) => asked.add(x) && x !== 3 };
    const [fast, plain] = [true, false].map((optimize) =>
      instantiate(emitModule(program, { optimize })).r.with({ externs }),
    );
    const observe = (judge: () => boolean) => {
      asked.clear();
      return `${judge()} ${[...asked]}`;
    };
    for (const state of [0, 1, 2].map(() => states[next(states.length)])) {
      const anchored = anchor(state);
      for (const proposal of [...inputs, ...inputs.map((input) => spoil(input, next))]) {
        const { valid, failed } = plain.validate(proposal, anchored);
        const expected = observe(() => plain.check(proposal, anchored));
        const actual = [anchored, state].map((each) => observe(() => fast.check(proposal, each)));
        const isSame = actual[0] === expected && actual.every((each) => each.startsWith(`${valid}`));
        if (!isSame || `${fast.validate(proposal, anchored).failed}` !== `${failed}`)
          expect.fail(`${text}\n${JSON.stringify({ proposal, state, valid, failed, expected, actual })}`);
        counts[`${valid}`]++;

        // `check` reads only a part of a plain state, so it may allow where the whole cannot be anchored.
        const spoiled = spoil(state, next);
        const whole = plain.validate(proposal, spoiled);
        const wanted = whole.failed[0] === "state" ? plain.check(proposal, spoiled) : whole.valid;
        if (fast.check(proposal, spoiled) !== wanted && (whole.failed[0] !== "state" || !wanted))
          expect.fail(`${text}\n${JSON.stringify({ proposal, spoiled, wanted })}`);
      }
    }
  });
  fc.assert(property, { seed: 6, numRuns: RUNS, endOnFailure: true });
  expect(Math.min(counts.true, counts.false)).toBeGreaterThan(RUNS * 10);
});

afterEach(() => {
  delete Object.prototype.admin;
});

test.each(["p, s", "p: { admin: bool = false }, s: { admin?: bool }"])(
  "a polluted Object.prototype is no field of %s, even after many calls",
  (params) => {
    const { r } = compile(`ruleset r(${params}) { rule a { require (p.admin ?? false) or (s.admin ?? false) } }`);
    for (let call = 0; call < 50_000; call++) r.check({}, {});
    Object.defineProperty(Object.prototype, "admin", { value: true, configurable: true, writable: true });
    expect([r.check({}, {}), r.check({}, anchor({})), r.validate({}, {}).valid]).toEqual([false, false, false]);
  },
);

test.each([
  ["for row in s.rows.filter(r => r.id == p.id) require fits(row)", true],
  ["require p.ids.map(id => s.rows[id]).all(row => fits(row))", true],
  ["require fits(s.rows[p.id])", true],
  ["for row in [...p.rows, ...s.rows] require fits(row)", false],
  ["require fits(p.id > 0 ? p.rows[0] : s.rows[0])", false],
  ["require total(p.ids.map(id => id + s.rows[0].id + 1 / 3)) < 1", true],
])("a typed fn ignores extra keys only in what is sure to be state: %s", (body, expected) => {
  const text = `contract Row { id: int }
    fn fits(row: Row) = row.id >= 0
    fn total(xs: number[]) = xs.sum()
    ruleset r(p: { id: int, ids: int[], rows: Row[] }, s: { rows: Row[] }) { rule a { ${body} } }`;
  const { program } = compileProgram({ path: "p.shield", text }, shippedResolver);
  const [proposal, state] = [{ id: 0, ids: [0], rows: [{ id: 0 }] }, { rows: [{ id: 0, extra: 1 }] }];
  for (const optimize of [true, false]) {
    const { r } = instantiate(emitModule(program, { optimize }));
    const verdicts = [r.check(proposal, state), r.validate(proposal, state).valid, r.guard(proposal, state).valid];
    expect(verdicts).toEqual([expected, expected, expected]);
  }
});

test("an entry of a map that is not enumerable is not taken to be of the map's type", () => {
  const { ofState, ofProposal } = compile(`
    ruleset ofState(p, s: { limits: map<number> }) { rule a { require p.n <= s.limits[p.key] } }
    ruleset ofProposal(p: { limits: map<number> }) { rule a { require 5 <= p.limits["meta"] } }`);
  const hiding = (value) => ({ limits: Object.defineProperty({ a: 1 }, "meta", { value }) });
  const proposal = { n: 5, key: "meta" };
  expect([{}, () => 9, 9].map((value) => ofState.check(proposal, hiding(value)))).toEqual([false, false, true]);
  expect(ofProposal.check(hiding({}))).toBe(false);
  expect(ofProposal.validate(hiding({})).errors).toEqual(["limits must not have a property that is not enumerable"]);
});

test("a gate still comes before the work that it bounds", () => {
  const { r } = compile(`ruleset r(p) {
    gate rule few { require p.xs.count(x => true) < 3 }
    rule text { require p.text.lower() != "" }
  }`);
  let reads = 0;
  const proposal = Object.defineProperty({ xs: [1, 2, 3] }, "text", { get: () => `${++reads}` });
  expect([r.check(proposal), reads]).toEqual([false, 0]);
});

test.each([2, 3, 4, 5, 6, 7])(
  "a path of %i optional fields is not read ahead of the test that it is there",
  (depth) => {
    const shape = `${"{ a?: ".repeat(depth)}string${" }".repeat(depth)}`;
    const isGiven = `present(s${".a".repeat(depth)})`;
    const { r } = compile(`ruleset r(p, s: ${shape}) {
    rule first { when p.n > 0 require not ${isGiven} }
    rule second { when p.n > 1 require not ${isGiven} }
  }`);
    expect([r.check({ n: 2 }, {}), r.validate({ n: 2 }, anchor({})).valid]).toEqual([true, true]);
  },
);
