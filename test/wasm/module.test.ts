import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileProgram } from "../../compiler/index.ts";
import { buildWasm } from "../../src/build/wasm/build.ts";
import { TextDecoder as GuestDecoder } from "../../src/build/wasm/guest/text-decoder.ts";
import { type Exports, Instance } from "../../src/build/wasm/instance.ts";
import { anchor, loadWasm } from "../../src/build/wasm/loader.ts";
import { link } from "../../src/library/compile.ts";
import { readSource, shippedResolver } from "../../src/system/resolver.ts";
import { scratch, shield } from "../support/index.ts";

const programOf = (text: string) => compileProgram({ path: "policy.shield", text }, shippedResolver).program;

const program = programOf(`
  contract Tree { size: number  children?: Tree[] }
  ruleset limit(proposal: Tree, state) {
    rule within { require proposal.size <= state.max }
  }
  ruleset anything(proposal) {
    rule given { require proposal != null }
  }
  ruleset hungry(proposal: string) {
    rule short { require len(proposal.split("").map(letter => [letter, letter])) < 10 else warn "Long" }
  }
  commands team { deny "terraform apply" }
`);
const bytes = await buildWasm(program, { repair: true });
const module = new WebAssembly.Module(bytes);
const library = link(program);
const policy = await loadWasm<"Tree" | "limit" | "anything" | "hungry" | "team">(module);

const send = (instance: Instance, request: unknown) => JSON.parse(instance.call(JSON.stringify(request)));
const tree = (depth: number): object => (depth === 1 ? { size: 1 } : { size: 1, children: [tree(depth - 1)] });

describe("a build", () => {
  test("has no imports, and exports only the ABI", () => {
    expect(WebAssembly.Module.imports(module)).toEqual([]);
    const names = WebAssembly.Module.exports(module).map(({ name }) => name);
    expect(names.sort()).toEqual(["memory", "shield_alloc", "shield_call", "shield_free"]);
  });

  test("carries the notices of what is in it", () => {
    const [section] = WebAssembly.Module.customSections(module, "licenses");
    expect(Buffer.from(section).toString()).toMatch(/unbash.*Fabrice Bellard/s);
  });

  test("is under 850 KB for the healthcare example, and the same bytes from any folder and process", async () => {
    const { text } = readSource("shieldlang/rulesets/examples/healthcare.shield");
    const cwd = scratch({ "healthcare.shield": text });
    expect(shield(["build", "healthcare.shield", "--target", "wasm"], { cwd }).status).toBe(0);
    const built = readFileSync(join(cwd, "healthcare.wasm"));
    expect(built.length).toBeLessThan(850_000);
    expect(built.equals(await buildWasm(programOf(text), { repair: true }))).toBe(true);
  });

  test("without repair accepts only what is valid", async () => {
    const { Tree } = await loadWasm<"Tree">(
      await buildWasm(programOf("contract Tree { size: number }"), { repair: false }),
    );
    expect([Tree.repair('{"size": 1}').status, Tree.repair('{"size": "1"}').status]).toEqual(["valid", "failed"]);
  });

  test("refuses an extern fn by name", async () => {
    const needsHost = programOf("extern fn known(id: string): bool  ruleset r(p) { rule a { require known(p.id) } }");
    await expect(buildWasm(needsHost, { repair: true })).rejects.toThrow(
      /cannot be built as WebAssembly.*extern fn known/,
    );
  });
});

describe("the ABI", () => {
  const instance = new Instance(module);

  test("anchors a state until it is released", () => {
    const { result } = send(instance, { call: "anchor", state: { max: 5 } });
    expect(result.hash).toBe(anchor({ max: 5 }).hash);
    const check = (size: number) => send(instance, { call: "limit.check", input: { size }, anchor: result.anchor });
    expect([check(5), check(6)]).toEqual([{ result: true }, { result: false }]);
    expect(send(instance, { call: "release", anchor: result.anchor })).toEqual({ result: true });
    expect(check(5).error.message).toBe(`There is no anchor ${result.anchor}`);
  });

  test("hashes states of every length around a block's edge", () => {
    for (const state of Array.from({ length: 200 }, (_, length) => `${"x".repeat(length)}é😀`).concat(
      "y".repeat(1e6),
    )) {
      expect(send(instance, { call: "anchor", state }).result.hash).toBe(hash("sha256", JSON.stringify(state)));
    }
  });

  test.each([
    ["", /not JSON/],
    ['{"call":"anything.check","input":1} x', /not JSON/],
    ['{"call":"anything.check","input":1}\0', /not JSON/],
    ['{"call":"anything.check","input":1,}', /not JSON/],
    ["null", /"call" is one of describe, anchor, release, end, Tree.is/],
    ['{"call":"constructor"}', /"call" is one of/],
    ['{"call":"limit.check","state":1,"anchor":1}', /not both/],
    ['{"call":"anchor"}', /state is undefined/],
    ['{"call":"team.decide","input":"ls","mode":"strict"}', /Unknown key "mode"/],
    ['{"call":"team.decide","input":"ls","options":{"sourse":"ai"}}', /Unknown option "sourse"/],
    ['{"call":"team.decide","input":"ls","options":"strict"}', /must be an object/],
    ['{"call":"team.decide","input":7}', /A command is/],
  ])("refuses the request %j", (request, message) => {
    expect(JSON.parse(instance.call(request))).toEqual({
      error: { code: "bad-request", message: expect.stringMatching(message) },
    });
  });

  test("refuses when memory runs out, even in a rule that only warns, and then goes on", () => {
    expect(send(instance, { call: "hungry.check", input: "x".repeat(20) })).toEqual({ result: true });
    expect(send(instance, { call: "hungry.validate", input: "x".repeat(3e6) }).error.code).toBe("out-of-memory");
    expect(instance.memoryBytes).toBeLessThanOrEqual(128 * 2 ** 20);
    expect(send(instance, { call: "anything.check", input: 1 })).toEqual({ result: true });
  });

  test("answers rightly or not at all wherever memory runs out, and is sound afterwards", () => {
    const request = JSON.stringify({ call: "limit.guard", input: "{Sise: '1.5'}", state: { max: 2 } });
    const expected = instance.call(request);
    const exports = new WebAssembly.Instance(module).exports as unknown as Exports;
    const { shield_alloc, shield_call, shield_free, memory } = exports;
    const buffer = shield_alloc(request.length);
    Buffer.from(memory.buffer).write(request, buffer);
    const call = (): string => {
      const reply = shield_call(buffer, request.length);
      const view = Buffer.from(memory.buffer, reply);
      const text = view.toString("utf8", 4, 4 + view.readUInt32LE());
      shield_free(reply);
      return text;
    };
    const reserve = Array.from({ length: 2000 }, () => shield_alloc(200));
    for (let size = 2 ** 26; size >= 16; size /= 2) while (shield_alloc(size));
    const replies = reserve.map((pointer) => {
      shield_free(pointer);
      return call();
    });
    expect([...new Set(replies)]).toEqual([expect.stringContaining('"code":"out-of-memory"'), expected]);
  });

  test("refuses when the stack runs out, and then goes on", () => {
    const input = "[".repeat(1e5) + "]".repeat(1e5);
    expect(send(instance, { call: "Tree.repair", input }).error.code).toBe("out-of-stack");
    expect(send(instance, { call: "anything.check", input: 1 })).toEqual({ result: true });
  });

  test("keeps memory flat over varied calls", () => {
    const fresh = new Instance(module);
    const round = (n: number): void => {
      const number = send(fresh, { call: "anchor", state: { max: n, [`key${n}`]: "é".repeat(500) } }).result.anchor;
      send(fresh, { call: "limit.validate", input: { size: n + (n % 2) }, anchor: number });
      send(fresh, { call: "limit.guard", input: `{Size: '${n}'}`, anchor: number });
      send(fresh, { call: "team.decide", input: `tool${n % 100} --flag=${n % 7}` });
      send(fresh, { call: "release", anchor: number });
      fresh.call("{");
    };
    for (let n = 0; n < 1500; n++) round(n);
    const settled = fresh.memoryBytes;
    for (let n = 1500; n < 3000; n++) round(n);
    // The allocator may take one more page before it settles.
    expect(fresh.memoryBytes - settled).toBeLessThanOrEqual(65_536);
  });
});

describe("the loader", () => {
  test("gives what the library gives", () => {
    for (const state of [{ max: 5 }, anchor({ max: 5 }), undefined]) {
      for (const input of [{ size: 5 }, { size: 6 }, "{Size: '2', note: 1}", undefined]) {
        expect(policy.limit.check(input, state)).toBe(library.limit?.check(input, state));
        expect(policy.limit.validate(input, state)).toEqual(library.limit?.validate(input, state));
        expect(policy.limit.guard(input, state, { strict: false })).toEqual(
          library.limit?.guard(input, state, { strict: false }),
        );
        expect(policy.Tree.repair(input)).toEqual(library.Tree?.repair(input));
        expect(policy.Tree.is(input)).toBe(library.Tree?.is(input));
      }
    }
    const options = { mode: "strict", source: "ai" } as const;
    expect(policy.team.decide(["terraform", "apply"], options)).toEqual(
      library.team?.decide(["terraform", "apply"], options),
    );
    expect(() => policy.team.decide(7 as never)).toThrow("A command is");
  });

  test("handles values and commands that are deeply nested", () => {
    const deep = tree(128);
    expect(policy.limit.validate(deep, { max: 1, deep: tree(127) })).toEqual(
      library.limit?.validate(deep, { max: 1, deep: tree(127) }),
    );
    const sloppy = JSON.stringify(tree(50)).replaceAll('"', "'").replaceAll("1", "'1'");
    expect(policy.Tree.repair(sloppy)).toEqual(library.Tree?.repair(sloppy));
    const line = `${"echo $(".repeat(90)}terraform apply${")".repeat(90)}`;
    expect(policy.team.decide(line).decision).toBe("deny");
  });

  test("refuses what JSON would turn into something else", () => {
    for (const input of [[Number.NaN], new Map(), { at: new Date(0) }]) {
      expect(policy.anything.check(input)).toBe(false);
      expect(policy.anything.guard(input)).toMatchObject({ decision: "deny", repair: { ok: false } });
    }
    expect(policy.anything.validate([Number.NaN]).details[0]).toMatch(/input\[0\] is NaN/);
  });

  test("sends an anchor again after dropping it", () => {
    const states = Array.from({ length: 300 }, (_, max) => anchor({ max }));
    for (const size of [100, 200]) {
      expect(states.filter((state) => policy.limit.check({ size }, state))).toHaveLength(300 - size);
    }
  });

  test("denies a request that is larger than the module's memory, and keeps its anchors usable", () => {
    const state = anchor({ max: 5 });
    expect(policy.limit.check({ size: 1 }, state)).toBe(true);
    expect(policy.team.decide("x".repeat(140e6))).toMatchObject({ decision: "deny", reasons: [{ rule: "too-large" }] });
    expect(policy.limit.check({ size: 1 }, state)).toBe(true);
  });

  test("names a module that is not a policy", async () => {
    await expect(loadWasm(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))).rejects.toThrow("not made by shield build");
  });
});

test("the guest's TextDecoder agrees with the standard one", () => {
  const byte = fc.constantFrom(
    0x41,
    0x80,
    0x8f,
    0x90,
    0x9f,
    0xa0,
    0xbb,
    0xbf,
    0xc1,
    0xc2,
    0xe0,
    0xe1,
    0xed,
    0xef,
    0xf0,
    0xf1,
    0xf4,
    0xf5,
  );
  const agrees = (list: number[]): boolean =>
    new GuestDecoder().decode(Uint8Array.from(list)) === Buffer.from(list).toString();
  fc.assert(fc.property(fc.array(byte), agrees), { seed: 1, numRuns: 3000 });
});
