import { describe, expect, test, vi } from "vitest";
import { compile } from "../../src/index.ts";

const rule = (body: string) => compile(`ruleset r(p, s) { rule a { ${body} } }`).r;

describe("a default message", () => {
  const p = { n: 7, rows: [{ tags: ["a"] }, { tags: ["a", ""] }], xs: [1, 0, 0] };

  test.each([
    ["require p.n > 0 and p.n < 5 and p.absent", "p.n < 5 (p.n is 7)"],
    ["require p.xs.all(x => x > 0)", "x > 0 at p.xs[1] (x is 0)"],
    ["require not p.xs.any(x => x < 1)", "not x < 1 at p.xs[1] (x is 0)"],
    ["require not (p.n < 0 or p.n > 5)", "not p.n > 5 (p.n is 7)"],
    ["require p.n < 0 or p.n > 9", "p.n < 0 or p.n > 9 (p.n is 7)"],
    ["require p.xs[-1] > 0", "p.xs[-1] > 0 (p.xs[-1] is 0)"],
    [
      'for row in p.rows require has(row.tags) and row.tags.all(tag => tag != "")',
      'tag != "" at p.rows[1], row.tags[1] (tag is )',
    ],
  ])("names the part and the item: %s", (body, message) => {
    expect(rule(body).validate(p, {}).errors).toEqual([`Rule a requires ${message}`]);
  });

  test("lists a wide object's keys once, however many items fail", () => {
    const wide = Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`k${at}`, at]));
    const ownKeys = vi.fn(Reflect.ownKeys);
    const m = new Proxy(wide, { ownKeys });
    const { errors } = rule("for k in p.xs require k in p.m").validate({ xs: Array(500).fill("x"), m }, {});
    expect(errors).toHaveLength(500);
    expect(ownKeys.mock.calls.length).toBeLessThan(5);
  });
});

test.each([
  ["require p.m == p.o", { a: 2 }, 500],
  ["require p.m != p.o", { a: 2 }, 0],
  ["require p.m == p.o", { a: "1" }, 500],
  ["require k == 0 and p.m in [p.o]", { a: 2 }, 500],
  ["require k == 0 and p.m in p.o", [{ a: 2 }], 500],
  ["require p.m.values().all(x => x > p.o)", "a", 500],
  ['require k > 0 else "{p.m == p.o}"', { a: "1" }, 500],
])("a `for` rule works out once what does not depend on the item: %s, with %j", (body, o, failures) => {
  const ownKeys = vi.fn(Reflect.ownKeys);
  const wide = Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`k${at}`, at]));
  const p = { xs: Array(500).fill(0), m: new Proxy({ ...wide, a: 1 }, { ownKeys }), o };
  const ruleset = rule(`for k in p.xs ${body}`);
  expect(ruleset.validate(p, {}).errors).toHaveLength(failures);
  expect(ruleset.check(p, {})).toBe(failures === 0);
  expect(ownKeys.mock.calls.length).toBeLessThan(10);
});

describe("secrets", () => {
  test.each([
    ["require len(p.password) > 9", { password: "hunter2" }],
    ["require p.db.DB_PASSWORD_PROD == s.x", { db: { DB_PASSWORD_PROD: "hunter2" } }],
    ["require len(p) > 9", { user: { apiKey2: "hunter2" } }],
    ["require p.credentials.value == s.x", { credentials: { value: "hunter2" } }],
    ["for key in p.api_keys require key == s.x", { api_keys: ["hunter2"] }],
    ["require p.secrets.all(it => it == s.x)", { secrets: ["hunter2"] }],
    ["for name in p.env.keys() require p.env[name] == s.x", { env: { GH_TOKEN: "hunter2" } }],
    ["for it in p.headers.values() require it == s.x", { headers: { Authorization: "hunter2" } }],
    ["require p.headers.entries().all(it => it.value == s.x)", { headers: { Cookie: "hunter2" } }],
    ["for it in p.env require it.value == s.x", { env: [{ name: "DB_PASSWORD", value: "hunter2" }] }],
    ["require len(p) > 9", { env: [{ name: "DB_PASSWORD", value: "hunter2" }] }],
    ["require p.url == s.x", { url: "postgres://kim:hunter2@db/shop" }],
    ['deny "Bad: {p}"', { pin: "hunter2" }],
  ])("a usual name is masked: %s", (body, proposal) => {
    const verdict = rule(body).validate(proposal, { x: "x" });
    expect(verdict.feedback).toContain("[secret]");
    expect(JSON.stringify(verdict)).not.toContain("hunter2");
  });

  test("other names, and what the author prints by name, are shown", () => {
    expect(rule("require p.max_tokens < 5").validate({ max_tokens: 9 }).feedback).toContain("is 9");
    expect(rule("for it in p.values() require it < 5").validate({ a: 9 }).feedback).toContain("is 9");
    expect(rule('deny "{p}"').validate("https://a.test:80#@b.test").errors).toEqual(["https://a.test:80#@b.test"]);
    expect(rule('deny "No {p.token}"').validate({ token: "ETH" }).errors).toEqual(["No ETH"]);
  });

  const { r, Login } = compile(`
    contract Login { answer: string @secret @length(3, 9)  password?: string @length(9, 99)  note?: string }
    ruleset r(p: Login) {
      rule plain { require p.answer == "x" }
      rule whole { require len(p) > 9 }
      rule said { deny "{p.answer.lower()} has {len(p.answer)} letters" }
    }`);

  test("@secret holds in every message", () => {
    expect(r.validate({ answer: "hunter2" }).errors).toEqual([
      'Rule plain requires p.answer == "x" (p.answer is [secret])',
      'Rule whole requires len(p) > 9 (p is {"answer": [secret]})',
      "[secret] has 7 letters",
    ]);
  });

  test.each([
    { answer: "hunter2 and more" },
    '{"answer": "hunter2',
    { answer: ["hunter2", "b"] },
    { answer: "abc", password: "hunter2" },
    { answer: "abc", note: { answer: "hunter2", b: 1 } },
  ])("violations and repair feedback leave them out: %j", (value) => {
    const issues = Login["~standard"].validate(value).issues;
    for (const text of [r.validate(value).feedback, r.guard(JSON.stringify(value)).feedback, JSON.stringify(issues)]) {
      expect(text).toContain("must");
      expect(text).not.toContain("hunter2");
    }
  });
});

describe("the host is told what the model is not", () => {
  const fail = () => {
    throw new Error("ann@example.org");
  };
  const throwing = () => Object.defineProperty({}, "x", { get: fail, enumerable: true });
  const { r, typed, c } = compile(
    `extern fn look(x: any): bool
    ruleset r(p, s) { rule a { require not has(p.x) and look(1) } }
    ruleset typed(p, s: { rows: map<int> }) {}
    commands c { rule a { when look(1) deny "No" } }`,
    { externs: { look: fail } },
  );

  test.each([
    ["a bad row's key", () => r.guard({}, { rows: { "ann@example.org": { born: new Date() } } })],
    ["a key that breaks the contract", () => typed.validate({}, { rows: { "ann@example.org": "x" } })],
    ["a state's getter", () => r.validate({}, throwing())],
    ["a proposal's getter", () => r.validate(throwing(), {})],
    ["a getter under repair", () => r.guard(throwing(), {})],
    ["an extern", () => r.validate({}, {})],
    ["a command policy's extern", () => c.decide("ls")],
  ])("%s", (_, judge) => {
    const { details, repair, ...rest } = judge();
    expect(rest.decision).not.toBe("allow");
    expect(details.join()).toContain("ann@example.org");
    expect(JSON.stringify([rest, repair?.feedback, repair?.violations])).not.toContain("ann@");
  });
});

test("a position that is written as negative counts from the end, and no other", () => {
  const holds = (condition: string) => rule(`require ${condition}`).check({ xs: [1, 2, 3], none: [], i: -1, n: 2 }, {});
  const conditions = ["p.xs[-1] == 3", "p.xs[-p.n] == 2", "not has(p.xs[-4])", "not has(p.none[-1])"];
  for (const condition of [...conditions, "not has(p.absent[-1])", "not has(p.xs[p.i])"]) {
    expect(holds(condition), condition).toBe(true);
  }
});
