import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import * as runtime from "../../runtime/index.ts";
import transformer from "../../src/build/jest.ts";
import loader from "../../src/build/loader.ts";
import { scratch } from "../support/index.ts";

const FILES = {
  "p.shield": 'import { MAX } from "./max.shield"\nruleset small(p) { rule r { require p.n < MAX } }',
  "max.shield": "const MAX = 5",
};

test("Jest gets CommonJS, under a key that follows the policy's imports", () => {
  const folder = scratch(FILES);
  const path = join(folder, "p.shield");
  const exports = {};
  new Function("exports", "require", transformer.process("", path, {}).code)(exports, () => runtime);
  expect([exports.small.check({ n: 4 }), exports.small.check({ n: 5 })]).toEqual([true, false]);
  const key = transformer.getCacheKey("", path, {});
  writeFileSync(join(folder, "max.shield"), "const MAX = 6");
  expect(transformer.getCacheKey("", path, {})).not.toBe(key);
});

test("the loader watches imports, and throws a compile error with its place", () => {
  const folder = scratch(FILES);
  const context = {
    resourcePath: join(folder, "p.shield"),
    getOptions: () => ({}),
    addDependency: vi.fn(),
    callback: vi.fn(),
  };
  loader.call(context);
  expect(context.addDependency).toHaveBeenCalledWith(join(folder, "max.shield"));
  expect(context.callback).toHaveBeenCalledWith(null, expect.stringContaining("as small"), expect.anything());
  writeFileSync(join(folder, "max.shield"), "const MAX =");
  expect(() => loader.call(context)).toThrow("max.shield:1");
});
