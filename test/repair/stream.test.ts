import fc from "fast-check";
import { expect, test } from "vitest";
import { compile } from "../../src/library/compile.ts";
import { contract } from "../../src/library/contract.ts";
import { bool, int, list, object, oneOf, text } from "./schemas.ts";

const line = object({ title: text, quantity: int });
const order = contract(object({ status: oneOf("open", "paid"), gift: bool, lines: list(line) }));

/** What is shown once the text has come, which must not depend on where the chunks end. */
function shown(reply: string, target = order) {
  const [byLetter, atOnce] = [target.stream(), target.stream()];
  const { partial } = atOnce.push(reply);
  expect(
    reply
      .split("")
      .map((letter) => byLetter.push(letter).partial)
      .at(-1),
  ).toEqual(partial);
  expect(byLetter.end()).toEqual(target.repair(reply));
  return partial;
}

test.each([
  ["Sure, here {is} it", undefined],
  ['{"status": "op', undefined],
  ['{"status": "Open", "gi', { status: "open" }],
  ['{"status": "lost", "gift": tru', undefined],
  ['{"lines": [{"title": "Desk la', { lines: [{ title: "Desk la" }] }],
  ['{"lines": [{"title": "a\\n\\u00e9\\ud83d', { lines: [{ title: "a\né" }] }],
  ['{"lines": [{"title": "a "big" one", "quantity": 12', { lines: [{ title: 'a "big" one' }] }],
  ['{"lines": [{"qty": "12"}, 5, {"title": ["a"], "quantity": 1.5}, {', { lines: [{ quantity: 12 }, {}, {}] }],
  ["```json\n{gift: True, // it's {one}\n /* x */ 'lines': [],}\n```\nSee {notes}.", { gift: true, lines: [] }],
  ['{"other": {"gift": true}, "gift": false,', { gift: false }],
  ['{"result": {"gift": true,', { gift: true }],
  ['<seed:think>{"gift": true, "lines": []} or', undefined],
  ['{"gift": true}? No.</think>\n\n{', undefined],
  ['<|channel|>analysis<|message|>{"gift": true}<|end|><|channel|>final<|message|>{"lines": [', { lines: [] }],
])("%j shows %j", (reply, expected) => {
  expect(shown(reply)).toEqual(expected);
});

test("lines and a wrapped list show as a list", () => {
  const lines = contract(list(line));
  expect(shown('{"quantity": 1}\n{"title": "b', lines)).toEqual([{ quantity: 1 }, { title: "b" }]);
  expect(shown('{"items": [{"quantity": 1}, ', lines)).toEqual([{ quantity: 1 }]);
});

test("only the end gives a result, and a text that is cut off gives none", () => {
  const { Note } = compile<{ Note: typeof order }>("contract Note { body: string }");
  const stream = Note.stream({ strict: true });
  expect(stream.push('{"body": "hi')).toEqual({ partial: { body: "hi" } });
  expect(stream.end().ok).toBe(false);
  stream.push('"}');
  expect(stream.end()).toMatchObject({ ok: true, value: { body: "hi" } });
  stream.push("\nDone.");
  expect(stream.end().ok).toBe(false);
  expect(() => stream.push(new Uint8Array(1) as never)).toThrow("TextDecoder");
});

test("any JSON object is shown whole once it has come", () => {
  const anything = contract(true);
  const objects = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 }), { minKeys: 1, maxKeys: 4 });
  fc.assert(
    fc.property(objects, fc.nat(2), (value, indent) => {
      const reply = JSON.stringify(value, null, indent);
      expect(JSON.stringify(shown(reply, anything))).toBe(JSON.stringify(JSON.parse(reply)));
    }),
    { seed: 1, numRuns: 300 },
  );
});
