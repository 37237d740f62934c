import { BlockList } from "node:net";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { emitModule, instantiate } from "../../compiler/emit/index.ts";
import { compileProgram } from "../../compiler/index.ts";
import { searchFor } from "../../compiler/regex/search.ts";
import { Fault } from "../../runtime/fault.ts";
import { findAll, inCidr, localInZone, url } from "../../runtime/values/index.ts";
import { inMemory, type Policy } from "../../src/library/compile.ts";
import { check, compile, format } from "../../src/library/compiler.ts";
import { ERRORS, HOLDS, INPUT } from "./builtin-cases.ts";

const unoptimised = (text: string) =>
  instantiate(emitModule(compileProgram(...inMemory(text)).program, { optimize: false })) as Policy;

function statusOf(condition: string) {
  const text = `ruleset r(p, s) { rule it { require ${condition} } }`;
  const { r } = compile(text);
  const verdict = r.validate(INPUT, INPUT);
  expect(r.check(INPUT, INPUT)).toBe(verdict.valid);
  expect(unoptimised(text).r.validate(INPUT, INPUT).results[0].status).toBe(verdict.results[0].status);
  return verdict.results[0].status;
}

const codesOf = (text: string) => check(text).diagnostics.map(({ code }) => code);

test.each(HOLDS)("%s", (condition) => expect(statusOf(condition)).toBe("passed"));

test.each(ERRORS)("%s is an error", (value) => expect(statusOf(`${value} is null`)).toBe("error"));

test.each([
  ['number("12 ") > 1', "invalid-argument"],
  ['quantity("1GB") > 1', "invalid-argument"],
  ['duration("1w") > 1', "invalid-argument"],
  ['p.in_cidr("10.0.0.0/33")', "invalid-argument"],
  ['p.satisfies("latest")', "invalid-argument"],
  ['p.glob("[ab]*")', "invalid-argument"],
  ['local(p, "BST").hour > 1', "invalid-argument"],
  ['p matches "("', "invalid-pattern"],
  ["p.find_all(/(a*)*/) == []", "invalid-pattern"],
  ["p.find_all(/(?=a)/) == []", "invalid-pattern"],
  ['p.find_all("a") == []', "type-mismatch"],
  ["p.contains(/a/)", "type-mismatch"],
  ["p.url().query == 1", "unknown-field"],
  ["p.sort_by(x => [x]) == []", "type-mismatch"],
  ["p.sort_by_keys([]) == []", "unknown-method"],
])("%s does not compile", (condition, code) => {
  expect(codesOf(`ruleset r(p) { rule it { require ${condition} } }`)).toEqual([code]);
});

test("a policy's own functions and fields keep the names of later built-ins, and its hash", () => {
  const { r } = compile(`
    fn quantity(q) = 7
    fn glob(a, b) = a == b
    fn number(string) = string
    fn yaml(local) = local.duration
    ruleset r(p: { url: string, sort: int[], duration: int }, any) {
      rule a { for x in p.sort.slice(1) require quantity(x) == number(yaml(p)) and glob(p.url, any) }
    }`);
  expect(r.check({ url: "u", sort: [1, 2], duration: 7 }, "u")).toBe(true);
  // As release 0.1.0 gives it.
  expect(r.policyHash).toBe("907d2da1488baa7cd28c23960958ad129ef91a7006e4db8c0b7d40eb27bd4366");
});

describe("against other implementations", () => {
  const pieces = (...texts: string[]) =>
    fc.array(fc.constantFrom(...texts), { maxLength: 8 }).map((all) => all.join(""));

  test("find_all's own search finds what the engine does", () => {
    const { pattern } = fc.letrec<{ pattern: string; part: string }>((tie) => ({
      pattern: fc
        .array(fc.array(tie("part"), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
        .map((all) => all.map((it) => it.join("")).join("|")),
      part: fc.oneof(
        { maxDepth: 2 },
        fc
          .tuple(
            fc.constantFrom("a", "b", ".", "[^a]", "\\w", "😀"),
            fc.constantFrom("", "*", "+", "?", "*?", "+?", "{1,2}"),
          )
          .map((it) => it.join("")),
        fc.constantFrom("^", "$", "\\b"),
        fc
          .tuple(tie("pattern"), fc.constantFrom("", "*", "+", "??", "{2}"))
          .map(([inner, times]) => `(${inner})${times}`),
      ),
    }));
    let compared = 0;
    const property = fc.property(
      pattern,
      fc.constantFrom("", "i", "m", "su"),
      pieces("a", "b", "A", " ", "\n", "😀"),
      (source, flags, text) => {
        let search: ReturnType<typeof searchFor>;
        try {
          search = searchFor({ source, flags });
        } catch (error) {
          return void expect(error.message).toMatch(/can be empty/);
        }
        if (search.nativeLimit === null) return;
        compared++;
        expect(findAll(text, { ...search, nativeLimit: 0 })).toEqual([
          ...(text.match(new RegExp(source, `${flags}g`)) ?? []),
        ]);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 1000 });
    expect(compared).toBeGreaterThan(200);
  });

  test("a URL that is accepted is read as URL reads it", () => {
    let accepted = 0;
    const written = fc.tuple(
      fc.constantFrom("https://", "HTTP://", "wss://", "https://u:p@", "https:/"),
      fc.constantFrom("a.com", "A.com:8080", "a.com:443", "a.com:", "[::1]", "[::1]:80", "10.0.0.1", "0x7f.1"),
      pieces("/", "/", "a", ".", "..", "%2F", "%20", "\\", " ", "é", "{", "?", "#", "@", ";", "%"),
    );
    fc.assert(
      fc.property(written, (parts) => {
        const ours = url(parts.join(""));
        if (ours instanceof Fault) return;
        accepted++;
        const { protocol, hostname, port, pathname } = new URL(parts.join(""));
        const usual = protocol === "http:" ? 80 : 443;
        expect(ours).toEqual({
          scheme: protocol.slice(0, -1),
          host: hostname.replace(/\.$/, ""),
          port: Number(port || usual),
          path: pathname,
        });
      }),
      { seed: 1, numRuns: 3000 },
    );
    expect(accepted).toBeGreaterThan(300);
  });

  test("in_cidr agrees with Node's BlockList", () => {
    const cases = (family: "ipv4" | "ipv6", address: fc.Arbitrary<string>, bits: number) =>
      fc.tuple(fc.constant(family), address, address, fc.nat(bits));
    const ipv6 = fc
      .array(fc.constantFrom("1", "fd00", "FE80", "8000"), { minLength: 2, maxLength: 6 })
      .map(([first, ...rest]) => `${first}::${rest.join(":")}`);
    fc.assert(
      fc.property(fc.oneof(cases("ipv4", fc.ipV4(), 6), cases("ipv6", ipv6, 128)), ([family, ip, network, bits]) => {
        const list = new BlockList();
        list.addSubnet(network, bits, family);
        expect(inCidr(ip, `${network}/${bits}`)).toBe(list.check(ip, family));
        if (family === "ipv4")
          expect(inCidr(`::ffff:${ip}`, `${network}/${bits}`)).toBe(list.check(`::ffff:${ip}`, "ipv6"));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test.each(["America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe", "Africa/Monrovia"])(
    "local agrees with Intl in %s",
    (timeZone) => {
      const formatter = new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "short" });
      for (const ms of fc.sample(fc.integer({ min: -2e9, max: 2e9 }), { seed: 1, numRuns: 200 }).map((x) => x * 1000)) {
        const [year, month, day, hour, minute] = formatter.format(ms).split(/\D/).map(Number);
        expect(localInZone(ms, timeZone)).toMatchObject({ year, month, day, hour, minute });
      }
    },
  );
});

describe("rule forms", () => {
  const POLICY = `const TAG = /^v\\d+$/i
const ALIAS = TAG

contract Release {
  tag: string @pattern(TAG)
}

fn total(order) =
  let net = order.price * order.count
  let never = 1 / 0
  (net > 0 ? net : never) + 1

ruleset ports(pod) {
  rule low {
    for c in pod.containers
    let name = c.name
    when has(c.ports)
    for port, i in c.ports
    require port < 1024
    else "{name}[{i}] is {port}"
  }
}

ruleset access(q) {
  rule permitted {
    require any {
      owner: q.user == q.owner,
      // Anyone may read a release.
      release: q.action == "read" and q.tag matches ALIAS,
      cheap: total(q) < 10,
    }
  }
}

ruleset outer(q) {
  include access(q)
}
`;
  const { Release, ports, access, outer } = compile(POLICY);

  test("are formatted as written", () => expect(format(POLICY.replaceAll("\n  ", "\n"))).toBe(POLICY));

  test.each(["not a > 9", "-a == -2", "[a] == [2]", "(a) == 2", "- 1\n a == 1", "not in [1]\n a"])(
    "a function's result may follow a `let`: %j",
    (rest) => {
      const text = `fn f(x) = let a = x.n\n ${rest}\n ruleset r(p) { rule a { require f(p) } }`;
      expect([text, format(text)].map((each) => compile(each).r.check({ n: 2 }))).toEqual([true, true]);
    },
  );

  test("a pattern that is a constant works wherever one can be written", () => {
    expect([Release.is({ tag: "V2" }), Release.is({ tag: "2" })]).toEqual([true, false]);
    expect(codesOf("const A = /a/ ruleset r(p) { rule a { require p == A } }")).toEqual(["type-mismatch"]);
  });

  test("several `for`s report each combination, and an error in one leaves the others", () => {
    const containers = [{ name: "a", ports: [80, 8080] }, { name: "b" }, { name: "c", ports: ["x", 9000] }];
    expect(ports.validate({ containers }).errors).toEqual([
      "a[1] is 8080",
      expect.stringContaining("for item 2"),
      "c[1] is 9000",
    ]);
    expect([ports.check({ containers }), ports.check({ containers: containers.slice(1, 2) })]).toEqual([false, true]);
  });

  test("several `for`s work in a command policy", () => {
    const { team } = compile(
      'commands team { rule twice { for a, i in cmd.args for b, j in cmd.args when i < j and a == b deny "{a}" } }',
    );
    expect(["echo a b a", "echo a b"].map((line) => team.decide(line).decision)).toEqual(["deny", "allow"]);
  });

  test("the first alternative that holds is reported", () => {
    const request = { user: "a", owner: "b", action: "read", tag: "v1", price: 3, count: 5 };
    const resultOf = (changes: object) => access.validate({ ...request, ...changes }).results[0];
    expect(resultOf({})).toEqual({ rule: "permitted", status: "passed", messages: [], held: ["release"] });
    expect(resultOf({ user: "b" }).held).toEqual(["owner"]);
    expect(resultOf({ tag: "x", count: 1 }).held).toEqual(["cheap"]);
    expect(resultOf({ tag: "x" })).toEqual({
      rule: "permitted",
      status: "failed",
      messages: ["Rule permitted requires one of owner, release, cheap"],
    });
    expect(resultOf({ tag: "x", count: 0 }).status).toBe("error");
    expect(outer.validate(request).results[0]).toMatchObject({ rule: "access.permitted", held: ["release"] });
  });

  test.each([
    ["require any {}", "syntax"],
    ["require any { a: p.a, a: p.b }", "duplicate-name"],
    ["require any { a: 1 }", "type-mismatch"],
    ["require p.a for x in p.b", "invalid-rule"],
    ["for x in p.a require x for y in x", "invalid-rule"],
  ])("%s does not compile", (body, code) => expect(codesOf(`ruleset r(p) { rule a { ${body} } }`)).toEqual([code]));
});
