import fc from "fast-check";
import { expect, test } from "vitest";
import { repairJson } from "../../runtime/repair/index.ts";
import { hasMeantBackslash } from "../../runtime/repair/read/backslashes.ts";
import { contract } from "../../src/library/contract.ts";
import { bool, either, int, list, nothing, number, object, oneOf, text } from "./schemas.ts";

const SETTINGS = { seed: 3, numRuns: Number(process.env.FUZZ_RUNS ?? 1500) };

const PIECES = [
  ...`{}[](),:"'“”‘’\\/*#\n \t-.10eab`,
  "true",
  "None",
  "```",
  "<think>",
  "</think>",
  '": "',
  '", "',
  "...",
];
const awkward = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 12 });
const prose = fc.array(fc.constantFrom("it's", "a", '"quoted"', "word,", "5", "b: c", "#1", "//", "None"), {
  maxLength: 5,
});
const content = fc.oneof(
  awkward,
  prose.map((words) => words.join(" ")),
);

const { repair } = contract(
  object({
    order_name: text,
    unit_price: number,
    gift_wrap: bool,
    status: oneOf("on_hold", "in_transit"),
    "notes?": text,
    lines: list(object({ label: text, quantity: either(int, nothing), tags: list(text) })),
  }),
);

const orders = fc
  .record(
    {
      order_name: content,
      unit_price: fc.integer().map((cents) => cents / 100),
      gift_wrap: fc.boolean(),
      status: fc.constantFrom("on_hold", "in_transit"),
      notes: content,
      lines: fc.array(
        fc.record({ label: content, quantity: fc.option(fc.nat()), tags: fc.array(content, { maxLength: 2 }) }),
        { maxLength: 3 },
      ),
    },
    { requiredKeys: ["order_name", "unit_price", "gift_wrap", "status", "lines"] },
  )
  .map((order) => JSON.parse(JSON.stringify(order)));

/** Writes a value as a careless model would. `dice` decides each slip. */
function damage(value: unknown, dice: Iterator<number>, key = ""): string {
  const pick = <T>(...choices: T[]): T => choices[dice.next().value % choices.length] as T;
  const join = (parts: string[]): string =>
    parts
      .map((part, at) => part + (at < parts.length - 1 ? pick(", ", ",", "\n", ", // it's fine\n") : pick("", "", ",")))
      .join("");
  if (Array.isArray(value)) return `[${join(value.map((item) => damage(item, dice)))}]`;
  if (value === null) return pick("null", "None");
  if (typeof value === "object") {
    const name = (it: string): string =>
      pick(
        it,
        it.toUpperCase(),
        it.replace(/_(.)/, (_, letter) => letter.toUpperCase()),
      );
    const member = ([it, child]: [string, unknown]): string =>
      `${pick('"', "'", "").replace(/^.?$/, (quote) => quote + name(it) + quote)}: ${damage(child, dice, it)}`;
    return `{${join(Object.entries(value).map(member))}}`;
  }
  if (typeof value !== "string") return pick(String(value), `"${value}"`);
  if (key === "status") return pick(value, `"${value.toUpperCase()}"`, `'${value.replace("_", " ")}'`);
  const inner = JSON.stringify(value).slice(1, -1);
  // Unescaped quotes around punctuation can make other JSON that is just as good, so only words get them.
  const unescaped = /[{}[\]\\]|"[,:]|""|"\s+"|^"|" *(#|\/[/*])/.test(value) ? inner : value;
  return pick(`"${inner}"`, `'${inner.replaceAll("'", "\\'")}'`, `"${unescaped}"`);
}

const damaged = fc
  .tuple(
    orders,
    fc.infiniteStream(fc.nat()),
    fc.constantFrom("@", "```json\n@\n```", "<think>{</think>Here: @ Done.", '{"result": @}'),
  )
  .map(([order, dice, frame]) => ({ order, text: frame.replace("@", () => damage(order, dice)) }));

test("a damaged value comes back as it was, or is refused", () => {
  let mended = 0;
  fc.assert(
    fc.property(damaged, ({ order, text }) => {
      const report = repair(text);
      if (!report.ok) return;
      expect(report.value).toEqual(order);
      mended++;
    }),
    SETTINGS,
  );
  expect(mended / SETTINGS.numRuns).toBeGreaterThan(0.8);
});

test("repair is idempotent", () => {
  fc.assert(
    fc.property(damaged, ({ text }) => {
      const first = repair(text);
      if (first.ok) expect(repair(JSON.stringify(first.value))).toMatchObject({ status: "valid", value: first.value });
    }),
    SETTINGS,
  );
});

test("a value is never changed in place", () => {
  fc.assert(
    fc.property(orders, ({ order_name, lines, ...rest }) => {
      const drifted = {
        data: {
          ...rest,
          OrderName: order_name,
          confidence: 1,
          lines: lines.map((line: object) => ({ ...line, quantity: "1" })),
        },
      };
      const before = structuredClone(drifted);
      expect(repair(drifted).status).toBe("repaired");
      expect(drifted).toEqual(before);
    }),
    { ...SETTINGS, numRuns: 100 },
  );
});

const { json } = fc.letrec<{ json: unknown }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    content,
    fc.integer(),
    fc.boolean(),
    fc.array(tie("json"), { maxLength: 3 }),
    fc.dictionary(awkward, tie("json"), { maxKeys: 3 }),
  ),
}));
const objectTexts = fc
  .tuple(fc.dictionary(awkward, json, { maxKeys: 3 }), fc.nat(2))
  .map(([value, indent]) => JSON.stringify(value, null, indent))
  .filter((json) => !hasMeantBackslash(json));

test("every prefix of an object's text is refused", () => {
  const anything = contract(true);
  fc.assert(
    fc.property(objectTexts, (whole) =>
      [...Array(whole.length).keys()].every((end) => !anything.repair(whole.slice(0, end)).ok),
    ),
    { ...SETTINGS, numRuns: SETTINGS.numRuns / 3 },
  );
});

test("the reader agrees with JSON.parse on valid JSON inside a fence", () => {
  fc.assert(
    fc.property(objectTexts, (whole) => {
      expect(JSON.stringify(repairJson(`\`\`\`json\n${whole}\n\`\`\``))).toBe(JSON.stringify(JSON.parse(whole)));
    }),
    SETTINGS,
  );
});

test("any text gives JSON or a clear error", () => {
  const spliced = fc
    .tuple(objectTexts, fc.nat(), awkward)
    .map(([whole, at, junk]) => whole.slice(0, at % whole.length) + junk + whole.slice((at % whole.length) + 1));
  fc.assert(
    fc.property(fc.oneof(awkward, spliced), (junk) => {
      try {
        return JSON.stringify(repairJson(junk)) !== undefined;
      } catch (error) {
        return /^Cannot repair JSON: [^\n]{10,}$/.test((error as Error).message);
      }
    }),
    { ...SETTINGS, numRuns: SETTINGS.numRuns * 4 },
  );
});

test("valid JSON is valid, whichever way it is read", () => {
  const anything = contract(true);
  fc.assert(
    fc.property(objectTexts, orders, (whole, order) => {
      expect(anything.repair(whole)).toMatchObject({ status: "valid", value: JSON.parse(whole) });
      expect(repair(JSON.stringify(order, null, 1))).toMatchObject({ status: "valid", value: order });
    }),
    SETTINGS,
  );
});
