import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { format } from "../../grammar/format/index.ts";
import { SHIPPED } from "../../src/system/shipped.ts";

const formatted = (text: string): string => format("policy.shield", text).formatted;

test("every form has one layout", async () => {
  const path = join(import.meta.dirname, "fixtures/every-form.shield");
  await expect(formatted(readFileSync(path, "utf8"))).toMatchFileSnapshot(`${path}.snap`);
});

test.each([
  ["an empty file", "", ""],
  ["a file of blank lines", "\n \n", ""],
  ["a file of comments", "\n  // a  \n\n\n// b", "// a\n\n// b\n"],
  ["a comment where no line ends", "const // c\nA = 1", "const // c\n  A = 1\n"],
  ["a comment before a comma", "const A = [a // c\n, b]", "const A = [\n  a, // c\n  b,\n]\n"],
  ["a comment in an empty block", "test `t` {\n// c\n}", "test `t` {\n  // c\n}\n"],
  ["a comment in a union", "type A = 1 // c\n| 2", "type A =\n  | 1 // c\n  | 2\n"],
  [
    "a type that ends inside `>=`",
    "type A=map<int>contract B{m:map<int>={}}",
    "type A = map<int>\n\ncontract B {\n  m: map<int> = {}\n}\n",
  ],
  ["a comment marker in a string", 'const A="// no"', 'const A = "// no"\n'],
  ["spaces in a raw string", "const A=`a  \n  b`", "const A = `a  \n  b`\n"],
  ["a byte order mark and CRLF", "\uFEFFconst A=`a\r\nb` // c\r\n", "\uFEFFconst A = `a\r\nb` // c\r\n"],
  ["a syntax error", "const A=[1,\r\n", "const A=[1,\r\n"],
])("%s", (_, source, expected) => {
  expect(formatted(source)).toBe(expected);
});

test("the longest and the deepest expressions fit the stack", () => {
  const long = `const A = ${Array(20_000).fill("true").join(" and ")}`;
  expect(formatted(long).split("\n")).toHaveLength(20_002);
  expect(formatted(`const A = ${"[".repeat(120)}${"]".repeat(120)}`)).toContain("[]");
});

test.each(Object.entries(SHIPPED).filter(([path]) => path.endsWith(".shield")))("%s is formatted", (path, text) => {
  expect(format(path, text)).toMatchObject({ problems: [], formatted: text });
});
