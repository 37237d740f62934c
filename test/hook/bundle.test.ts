import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test, vi } from "vitest";
import { sha256 } from "../../src/enforce/hook/sha256.ts";
import { cachedFunction, cachePath, toAscii } from "../../src/system/code-cache.ts";
import { useHome } from "../config/home.ts";

test.each(["", "é😀\ud800", "é".repeat(5000)])("the hook's SHA-256 agrees with Node's (%#)", (text) => {
  expect(sha256(text)).toBe(hash("sha256", text));
});

test("JSON means the same in ASCII", () => {
  const escaped = toAscii(JSON.stringify("é\\…😀"));
  expect([/^[ -~]*$/.test(escaped), JSON.parse(escaped)]).toEqual([true, "é\\…😀"]);
});

test("bytecode is saved at exit, and never used for another version of the same length", () => {
  useHome();
  const once = vi.spyOn(process, "once").mockReturnValue(process);
  expect(cachedFunction("f", "1", ["x"], "return x + 1")(1)).toBe(2);
  once.mock.calls[0]?.[1]();
  expect(existsSync(dirname(cachePath("f")))).toBe(true);
  expect(cachedFunction("f", "1", ["x"], "return x + 1")(1)).toBe(2);
  expect(cachedFunction("f", "2", ["x"], "return x + 2")(1)).toBe(3);
  once.mockRestore();
});
