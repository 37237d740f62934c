// Repair: right and wrong answers on a corpus, then speed. `tsx benchmarks/repair.ts [corpus.jsonl]`
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { Ajv } from "ajv";
import { jsonrepair } from "jsonrepair";
import { parse as parsePartial } from "partial-json";
import { contract } from "../dist/index.js";
import { compare, table } from "./measure.ts";

/** Gives the repaired value, or nothing for a refusal. */
type Repairer = (text: string) => unknown;

function ours(schema: object): Repairer {
  const { repair } = contract(schema);
  return (text) => {
    const report = repair(text);
    return report.ok ? report.value : undefined;
  };
}

function peer(schema: object): Repairer {
  const validate = new Ajv({ strict: false, coerceTypes: "array", useDefaults: true, removeAdditional: true }).compile(
    schema,
  );
  return (text) => {
    try {
      const value = JSON.parse(jsonrepair(text));
      return validate(value) ? value : undefined;
    } catch {
      return undefined;
    }
  };
}

const REPAIRERS = { shieldlang: ours, "jsonrepair + Ajv": peer };

function accuracy(file: string | URL): string {
  const cases: { id: string; schema: object; input: string; expect: { value?: unknown } }[] = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const repairable = cases.filter(({ expect }) => expect.value !== undefined).length;
  const rows = Object.entries(REPAIRERS).map(([name, repairerFor]) => {
    const outcomes = cases.map(({ id, schema, input, expect }) => {
      const answer = repairerFor(schema)(input);
      const outcome = answer === undefined ? "refused" : isDeepStrictEqual(answer, expect.value) ? "right" : "wrong";
      if (repairerFor === ours && outcome !== (expect.value !== undefined ? "right" : "refused"))
        console.error(`${id}: ${outcome}`);
      return outcome;
    });
    const count = (wanted: string): number => outcomes.filter((outcome) => outcome === wanted).length;
    return [name, `${count("right")} of ${repairable}`, count("wrong")];
  });
  return table([`${cases.length} model-labelled cases`, "Repaired", "Wrong answers"], rows);
}

const closed = (properties: object) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

const ORDER = closed({
  order_id: { type: "string" },
  items: {
    type: "array",
    items: closed({
      sku: { type: "string" },
      title: { type: "string" },
      quantity: { type: "integer", minimum: 1 },
      unit_price: { type: "number" },
      gift: { type: "boolean" },
    }),
  },
});

function order(items: number, seed = 0): string {
  const item = (n: number) => ({
    sku: `SKU-${n}`,
    title: `Desk lamp ${n}`,
    quantity: 1 + (n % 9),
    unit_price: 19.5 + (n % 80),
    gift: n % 2 === 0,
  });
  return JSON.stringify({
    order_id: `A-${seed}`,
    items: Array.from({ length: items }, (_, index) => item(seed + index)),
  });
}

const DAMAGE: Record<string, (text: string) => string> = {
  fence: (text) => `\`\`\`json\n${text}\n\`\`\``,
  "trailing commas": (text) => text.replaceAll("}", ",}"),
  "missing commas": (text) => text.replaceAll(',"', '\n"'),
  "Python dict": (text) => text.replaceAll('"', "'").replaceAll("true", "True").replaceAll("false", "False"),
  "bare keys": (text) => text.replace(/"(\w+)":/g, "$1:"),
  comments: (text) => text.replaceAll(',"gift"', ', // wrapped?\n"gift"'),
  "unescaped quotes": (text) => text.replaceAll("Desk lamp", 'Desk "Arc" lamp'),
  "numbers as strings": (text) => text.replace(/"quantity":(\d+)/g, '"quantity":"$1"'),
};

const SIZES = { "200 B": 2, "90 KB": 1080 };

function speed(): string {
  const [mine, theirs] = [ours(ORDER), peer(ORDER)];
  const row = (name: string, damage: (text: string) => string, rival: Repairer, rivalName: string) =>
    Object.entries(SIZES).map(([size, items]) => {
      const texts = Array.from({ length: 16 }, (_, seed) => Buffer.from(damage(order(items, seed))).toString());
      if (mine(texts[0] as string) === undefined) throw new Error(`${name} was refused`);
      const ns = compare({ mine: (n) => mine(texts[n % 16] as string), rival: (n) => rival(texts[n % 16] as string) });
      return [`${name}, ${size}`, ns.mine / 1000, rivalName, ns.rival / 1000, ns.mine / ns.rival];
    });
  const broken = Object.entries(DAMAGE).flatMap(([name, damage]) => row(name, damage, theirs, "jsonrepair + Ajv"));
  return table(
    ["Text", "shieldlang (µs)", "Against", "µs", "Ratio"],
    [...row("valid", String, JSON.parse, "JSON.parse"), ...broken],
  );
}

function growth(): string {
  const mine = ours(ORDER);
  const texts = [order(11_500), order(115_000)];
  const kinds = {
    ...DAMAGE,
    "drifted keys": (text: string) => text.replaceAll("quantity", "qty"),
    "cut off": (text: string) => text.slice(0, -9),
  };
  const rows = Object.entries(kinds).map(([name, damage]) => [
    name,
    ...texts.map(damage).map((text) => {
      const start = performance.now();
      mine(text);
      return performance.now() - start;
    }),
  ]);
  return table(["Damage", "1 MB (ms)", "10 MB (ms)"], rows);
}

/** A partial value after every chunk, and then the result. */
function streaming(): string {
  const { stream } = contract(ORDER);
  const mine = (chunks: string[]): void => {
    const reply = stream();
    for (const chunk of chunks) reply.push(chunk);
    if (!reply.end().ok) throw new Error("the stream was refused");
  };
  const theirs = (chunks: string[]): void => {
    let text = "";
    for (const chunk of chunks) {
      text += chunk;
      parsePartial(text);
    }
  };
  const time = (read: typeof mine, items: number): number => {
    const chunks = order(items).match(/.{1,20}/g) ?? [];
    const start = performance.now();
    read(chunks);
    return performance.now() - start;
  };
  return table(
    ["In 20-byte chunks", "shieldlang (ms)", "partial-json (ms)"],
    [
      ["100 KB", time(mine, 1180), time(theirs, 1180)],
      ["1 MB", time(mine, 11_500), ""],
      ["10 MB", time(mine, 115_000), ""],
    ],
  );
}

console.log(accuracy(process.argv[2] ?? new URL("../test/repair/fixtures/corpus.jsonl", import.meta.url)));
console.log(speed());
console.log(growth());
console.log(streaming());
