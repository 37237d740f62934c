import { describe, expect, test } from "vitest";
import { isProxy } from "../../runtime/values/proxy.ts";
import { anchor, attest, compile } from "../../src/index.ts";

const nested = (levels: number): unknown => (levels === 0 ? 1 : { a: nested(levels - 1) });
const answers = (ruleset, proposal, state?) => [
  ruleset.check(proposal, state),
  ruleset.validate(proposal, state).valid,
  ruleset.guard(proposal, state).valid,
];
const [ALLOWED, DENIED] = [Array(3).fill(true), Array(3).fill(false)];

class Row {
  get frozen() {
    return true;
  }
}

describe("a state", () => {
  const { r } = compile("ruleset r(p, s) { rule open { require p.k not in s.blocked } }");

  test("may hold an anchor", () => {
    expect(answers(r, { k: "a" }, { blocked: anchor(["a"]) })).toEqual(DENIED);
    expect(answers(r, { k: "b" }, { blocked: anchor(["a"]) })).toEqual(ALLOWED);
  });

  test.each([[{ toJSON: () => ["a"] }], [new Set(["a"])], [new Row()], [{ b: new Date() }, "b"]])(
    "is refused if it is not plain data: %#",
    (blocked, k = "a") => expect(answers(r, { k }, { blocked })).toEqual(DENIED),
  );

  test("is refused if only a warning reads the bad part", () => {
    const { r } = compile('ruleset r(p, s) { rule w { require s.at > 0 else warn "w" } }');
    expect(answers(r, {}, { at: new Date() })).toEqual(DENIED);
    expect(answers(r, {}, { at: 0 })).toEqual(ALLOWED);
  });

  test("with a hole in a list is refused", () => {
    const { r } = compile("ruleset r(p, s) { rule a { require not has(s.xs[0]) } }");
    expect(answers(r, {}, { xs: Array(1) })).toEqual(DENIED);
  });
});

describe("a default does not stand in for what a class hides", () => {
  const { r, Account } = compile(`contract Account { frozen: bool = false ... }
    ruleset r(p: Account, s: Account) { rule thawed { require not p.frozen and not s.frozen } }`);

  test("in a state, a proposal or a contract", () => {
    expect(answers(r, {}, new Row())).toEqual(DENIED);
    expect(answers(r, new Row(), {})).toEqual(DENIED);
    expect(answers(r, {}, Object.defineProperty({}, "frozen", { value: true }))).toEqual(DENIED);
    expect([Account.is(new Row()), Account.repair(new Row()).ok]).toEqual([false, false]);
    expect(r.validate({}, new Row()).details).toEqual([
      "state is a Row, which is not plain data: copy the fields that matter into a plain object",
    ]);
  });

  test("but a class that has only fields is plain data", () => {
    class Fields {
      frozen = false;
    }
    expect(answers(r, new Fields(), new Fields())).toEqual(ALLOWED);
  });

  // biome-ignore lint/suspicious/noThenProperty: a query builder is such an object.
  test.each([[new Row()], [{ toJSON: () => ({ frozen: true }) }], [{ then() {} }], [anchor({ frozen: true })]])(
    "in an extern's result: %#",
    (row) => {
      const text = "extern fn load(): any  ruleset r(p) { rule a { require not (load().frozen ?? false) } }";
      expect(answers(compile(text, { externs: { load: () => row } }).r, {})).toEqual(DENIED);
    },
  );

  test("in a command policy's state", () => {
    const { c } = compile('commands c { rule frozen { when state.frozen ?? false deny "Frozen" } }');
    const states = [{}, new Row(), { toJSON: () => ({ frozen: true }) }, anchor({ frozen: true })];
    expect(states.map((state) => c.decide("ls", { state }).decision)).toEqual(["allow", "confirm", "confirm", "deny"]);
  });

  test.each([
    (_, key) => (key === "frozen" ? true : undefined),
    (_, key) => ({ frozen: true })[key],
    (target, key, receiver) => key === "frozen" || Reflect.get(target, key, receiver),
  ])("nor for what a proxy gives and does not list: %#", (get) => {
    const row = new Proxy({}, { get });
    const { untyped } = compile("ruleset untyped(p, s) { rule a { require not (p.frozen ?? s.frozen ?? false) } }");
    for (const ruleset of [r, untyped]) {
      expect(answers(ruleset, {}, row)).toEqual(DENIED);
      expect(answers(ruleset, row, {})).toEqual(DENIED);
    }
    expect(() => anchor({ row })).toThrow("state.row is a Proxy");
  });

  test("outside Node, a proxy that answers by itself is told from plain data", () => {
    const plain = [{}, [], Object.create(null), JSON.parse('{"__proto__":1}'), new Proxy({}, {})];
    expect(plain.filter(isProxy)).toEqual([]);
    expect(isProxy(new Proxy({}, { get: (_, key) => ({ frozen: true })[key] }))).toBe(true);
  });

  test("in a receipt", async () => {
    await expect(attest(r, new Row(), {}, "")).rejects.toThrow("proposal is a Row");
  });
});

test.each(["p", "p: { a: any }", "p: { ... }"])("the depth of %s is limited as its text's is", (param) => {
  const { r } = compile(`ruleset r(${param}) {}`);
  for (const [levels, expected] of [
    [256, ALLOWED],
    [257, DENIED],
    [3000, DENIED],
  ] as const) {
    expect(answers(r, nested(levels))).toEqual(expected);
    expect(r.guard(JSON.stringify(nested(levels))).valid).toBe(expected[0]);
  }
});

test("too many lists and objects are refused, as text before it is parsed", () => {
  const { r } = compile("ruleset r(p, s) {}");
  expect(r.guard(`[${"{},".repeat(2_000_000)}{}]`).errors[0]).toContain("2 million lists and objects");
  expect(r.guard(JSON.stringify(["{}".repeat(2_100_000)])).valid).toBe(true);
});

test("a state whose objects each have keys of their own is refused, and one whose objects are alike is not", () => {
  const rows = (keyOf) => Array.from({ length: 90_000 }, (_, n) => Object.fromEntries([..."abcdefgh"].map(keyOf(n))));
  expect(() => anchor(rows((n) => (key) => [key === "h" ? `h${n}` : key, 1]))).toThrow("unlike any other");
  expect(anchor(rows(() => (key) => [key, 1])).value).toHaveLength(90_000);
});

describe("a verdict's state hash", () => {
  const { r } = compile("ruleset r(p, s) { rule a { require p.n <= s.limits[0] } }");

  test("is of the state as it was, however late it is read, and in any way", () => {
    const state = { limits: [1] };
    const { hash } = anchor(state);
    const verdicts = [r.validate({ n: 1 }, state), r.validate({ n: 2 }, state), r.guard('{"n":1}', state)];
    state.limits[0] = 0;
    for (const verdict of verdicts) {
      const copies = [{ ...verdict }, structuredClone(verdict), JSON.parse(JSON.stringify(verdict))];
      for (const each of [...copies, new Proxy(verdict, {})]) expect(each.stateHash).toBe(hash);
    }
  });

  test("and its decision follow each change to a plain state", () => {
    const states = [{ limits: [1] }, { limits: [0] }, { limits: { 0: 1 } }, { limits: [1, 2] }, { limits: [1], x: 1 }];
    for (const state of [...states, ...states.toReversed()]) {
      for (let call = 0; call < 3; call++)
        expect(r.validate({ n: 1 }, state)).toEqual(r.validate({ n: 1 }, anchor(state)));
    }
  });
});

test("with() adds to the externs of a ruleset and of a command policy alike", () => {
  const { r, c } = compile(`extern fn a(): bool  extern fn b(): bool
    ruleset r(p) { rule both { require a() and b() } }
    commands c { rule both { when a() and b() deny "Both" } }`);
  const supplied = (policy) => policy.with({ externs: { a: () => true } }).with({ externs: { b: () => true } });
  expect([supplied(r).check({}), supplied(c).decide("ls").decision]).toEqual([true, "deny"]);
});

test("a row that changes in a large table is held to the contract, and so are the others to another", () => {
  const { loose, tight } = compile(`ruleset loose(p, s: { rows: map<{ n: int }> }) {}
    ruleset tight(p, s: { rows: map<{ n: int @max(5) }> }) {}`);
  const state = anchor({ rows: Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`row${n}`, { n }])) });
  const changed = (row) => anchor({ rows: { ...state.value.rows, row7: row } });
  const states = [state, changed({ n: "7" }), changed({ n: 8 })];
  expect(states.map((each) => loose.validate({}, each).valid)).toEqual([true, false, true]);
  expect(states.some((each) => tight.check({}, each))).toBe(false);
});
