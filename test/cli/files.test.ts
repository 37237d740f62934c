import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readInput } from "../../src/system/input.ts";
import { type Line, lineBatches } from "../../src/system/lines.ts";
import { importPeer } from "../../src/system/optional-peer.ts";
import { MAX_INPUT_BYTES, readText } from "../../src/system/read.ts";
import { writeFiles } from "../../src/system/write.ts";
import { scratch } from "../support/index.ts";

async function split(chunks: readonly Buffer[]): Promise<Line[]> {
  const lines: Line[] = [];
  for await (const batch of lineBatches(Readable.from(chunks))) lines.push(...batch);
  return lines;
}

test("lines are the same wherever the chunks end", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "🙂", "\r", "\u2028") });
  const property = fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 20 }), async (lines, size) => {
    const bytes = Buffer.from(lines.map((text) => `${text}\n`).join(""));
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    expect(await split(chunks)).toEqual(lines);
  });
  await fc.assert(property, { seed: 1 });
});

test("input past the limit is refused", async () => {
  const megabyte = Buffer.alloc(2 ** 20, "x");
  const lines = await split([...Array<Buffer>(65).fill(megabyte), Buffer.from("\nnext")]);
  expect(lines).toMatchObject([{ message: "the line is larger than the limit of 64 MB" }, "next"]);

  const path = join(scratch({ big: "" }), "big");
  truncateSync(path, MAX_INPUT_BYTES + 1);
  expect(() => readText(path)).toThrow("larger than the limit");
  await expect(readInput(path)).rejects.toThrow("larger than the limit");
});

test("when one file cannot be written, none is replaced", () => {
  const folder = scratch({ first: "old" });
  const files = ["first", "x".repeat(254)].map((name) => ({ path: join(folder, name), contents: "new" }));
  expect(() => writeFiles(files)).toThrow("cannot write");
  expect(readdirSync(folder)).toEqual(["first"]);
  expect(readFileSync(join(folder, "first"), "utf8")).toBe("old");
});

test("a missing optional peer is named with its install command", async () => {
  const missing = Object.assign(new Error("Cannot find package"), { code: "ERR_MODULE_NOT_FOUND" });
  await expect(importPeer("z3-solver", "shield diff", () => Promise.reject(missing))).rejects.toThrow(
    /^shield diff .* npm install z3-solver$/,
  );
  await expect(importPeer("z3-solver", "shield diff", () => Promise.reject(new Error("broken")))).rejects.toThrow(
    /^broken$/,
  );
});
