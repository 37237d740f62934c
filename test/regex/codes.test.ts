import fc from "fast-check";
import { expect, test } from "vitest";
import { emitCodeMatcher } from "../../compiler/code/pattern.ts";
import { parsePattern } from "../../compiler/regex/parse.ts";

test("a short code's loop agrees with the engine", () => {
  const atom = fc.constantFrom("[A-K]", "\\d", "-", "k", "\\w", ".", "[^a]", "[]", "(k)");
  const element = fc
    .tuple(atom, fc.constantFrom("", "", "{2}", "{0}", "{1,3}", "?", "+"))
    .map((parts) => parts.join(""));
  const source = fc.array(element, { minLength: 1, maxLength: 3 }).map((elements) => `^${elements.join("")}$`);
  const texts = fc.sample(fc.string({ unit: fc.constantFrom("K", "k", "\u212a", "7", "-", "\n"), maxLength: 4 }), {
    seed: 1,
    numRuns: 500,
  });
  let compiled = 0;
  const property = fc.property(source, fc.constantFrom("", "i", "iu", "m"), (source, flags) => {
    const code = emitCodeMatcher(parsePattern({ source, flags }), flags);
    if (!code) return;
    compiled++;
    const [loop, native] = [new Function(`return ${code}`)(), new RegExp(source, flags)];
    expect(texts.filter((text) => loop.test(text))).toEqual(texts.filter((text) => native.test(text)));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(compiled).toBeGreaterThan(100);
});
