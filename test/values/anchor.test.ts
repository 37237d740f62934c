import { createHash } from "node:crypto";
import fc from "fast-check";
import stringify from "fast-json-stable-stringify";
import { describe, expect, test, vi } from "vitest";
import { Fault } from "../../runtime/fault.ts";
import { MAX_DEPTH } from "../../runtime/json.ts";
import {
  anchor,
  canonical,
  computeSignature,
  divide,
  isAnchor,
  prepared,
  toPlain,
} from "../../runtime/values/index.ts";
import { sha256 as portableSha256 } from "../../runtime/values/sha256.ts";

const digest = (text: string): string => createHash("sha256").update(text).digest("hex");
const nested = (levels: number, core: unknown = 1): unknown => (levels === 0 ? core : [nested(levels - 1, core)]);

describe("anchor", () => {
  test("is a frozen copy", () => {
    const state = { limits: { max: 5 }, names: ["a"] };
    const anchored = anchor(state);
    state.limits.max = 9;
    expect(anchored.value).toEqual({ limits: { max: 5 }, names: ["a"] });
    expect(() => Object.assign(anchored.value.limits, { max: 1 })).toThrow(TypeError);
    expect(() => anchored.value.names.push("b")).toThrow(TypeError);
    expect(() => Object.assign(anchored, { value: {} })).toThrow(TypeError);
    expect(() => Object.assign(anchored, { hash: "" })).toThrow(TypeError);
  });

  test("reuses anchored parts, but not parts that are merely frozen", () => {
    const first = anchor({ list: [1], empty: {} });
    expect(anchor({ ...first.value, now: 1 }).value.list).toBe(first.value.list);
    expect(anchor(first)).toBe(first);
    const shallow = Object.freeze({ inner: [1] });
    expect(anchor({ shallow }).value.shallow.inner).not.toBe(shallow.inner);
  });

  test("reads an anchor inside a state as its value", () => {
    expect(anchor({ patient: anchor({ age: 3 }) }).hash).toBe(anchor({ patient: { age: 3 } }).hash);
  });

  test("cannot be imitated", () => {
    const real = anchor({});
    expect([real, { ...real }, Object.create(real), null, 1].map(isAnchor)).toEqual([true, false, false, false, false]);
  });

  test("keeps __proto__ as data and leaves out undefined and symbols", () => {
    const { value } = anchor({ ...JSON.parse('{"__proto__":{"a":1}}'), gone: undefined, [Symbol()]: [] });
    expect(Reflect.ownKeys(value)).toEqual(["__proto__"]);
    expect(canonical(value)).toBe('{"__proto__":{"a":1}}');
  });

  test("reads a getter once", () => {
    const read = vi.fn(() => 1);
    expect(anchor(Object.defineProperty({}, "a", { get: read, enumerable: true })).hash).toBe(digest('{"a":1}'));
    expect(read).toHaveBeenCalledOnce();
  });

  test.each([
    [{ a: [1, Number.NaN] }, "state.a[1] is NaN"],
    [{ ok: { x: 1 }, "a b\n": new Map() }, 'state["a b\\n"] is a Map'],
    [{ at: new Date(0) }, "state.at is a Date"],
    [{ n: 1n }, "state.n is a bigint"],
    [{ f() {} }, "state.f is a function"],
    [[undefined], "state[0] is undefined"],
    [{ id: { toJSON: () => "7" } }, /^state.id is .* pass what its toJSON/],
    [undefined, "state is undefined"],
  ])("refuses by path: %#", (state, message) => {
    expect(() => anchor(state)).toThrow(message);
  });

  test("limits depth, counting reused parts", () => {
    const deepest = anchor(nested(MAX_DEPTH)).value;
    expect(() => anchor(nested(MAX_DEPTH + 1))).toThrow("nested more than 256");
    expect(() => anchor([deepest])).toThrow("nested more than 256");
    const cycle: unknown[] = [];
    cycle.push(cycle);
    expect(() => anchor(cycle)).toThrow("circular");
  });

  test.each([(part: unknown) => part, (part: unknown) => anchor(part).value])("refuses a doubling graph", (keep) => {
    expect(() => {
      let graph: unknown = 1;
      for (let level = 0; level < 100; level++) graph = keep({ left: graph, right: graph });
      anchor(graph);
    }).toThrow("size limit");
  });

  test("prepares once for each function", () => {
    const state = anchor({ n: 2 });
    const preparers = [1, 2, undefined].map((result) => vi.fn(() => result));
    for (let round = 0; round < 3; round++) {
      expect(preparers.map((prepare) => prepared(state, prepare))).toEqual([1, 2, undefined]);
    }
    for (const prepare of preparers) expect(prepare).toHaveBeenCalledExactlyOnceWith({ n: 2 });
  });
});

describe("hashes", () => {
  test("agree with fast-json-stable-stringify", () => {
    const property = fc.property(fc.jsonValue({ stringUnit: "binary" }), (state) => {
      // The second time, the key order comes from the cache.
      for (const _ of [1, 2]) expect(anchor(state).hash).toBe(digest(stringify(state)));
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });

  test.each([20, 20_000])("agree on %i keys and items", (size) => {
    const entries = Array.from({ length: size }, (_, index) => [`k${size - index}`, index % 2 ? index : `"${index}`]);
    const state = [Object.fromEntries(entries), Object.fromEntries(entries), entries.flat()];
    expect(canonical(state)).toBe(stringify(state));
  });

  test("sort keys by UTF-16 unit, whatever their order or look", () => {
    expect(canonical({ "\ufb33": 1, "😀": 2, 10: -0, 9: 1e21, a: '"\\\n\ud800' })).toBe(
      '{"10":0,"9":1e+21,"a":"\\"\\\\\\n\\ud800","😀":2,"\ufb33":1}',
    );
    expect([{}, { a: 1, c: 2 }, { a: 1, b: 2 }].map((item) => canonical(item))).toEqual([
      "{}",
      '{"a":1,"c":2}',
      '{"a":1,"b":2}',
    ]);
  });

  test("are the same without node:crypto", () => {
    for (const text of ["", "abc%41", "é😀", "\ud800x\udc00", "x".repeat(1000)]) {
      expect(portableSha256(text)).toBe(digest(text));
    }
  });

  test("a signature covers the state's hash and the proposal", () => {
    expect(computeSignature("ab", { y: 1, x: 2 })).toBe(digest('ab:{"x":2,"y":1}'));
    expect(() => computeSignature("ab", { x: Number.NaN })).toThrow("proposal.x is NaN");
  });
});

test("an extern's argument is frozen JSON", () => {
  expect(toPlain("a")).toBe("a");
  expect(Object.isFrozen(toPlain({ a: 1 }))).toBe(true);
  expect(toPlain([divide(1, 3)])).toBeInstanceOf(Fault);
  expect(toPlain(Number.NaN)).toBeInstanceOf(Fault);
});

test("a spread or a clone of an anchor is refused, and not taken for its state", () => {
  const held = anchor({ frozen: false });
  expect(() => anchor({ ...held, frozen: true })).toThrow("not plain data");
  expect(() => structuredClone(held)).toThrow();
});
