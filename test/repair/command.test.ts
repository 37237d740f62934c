import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, shield } from "../support/index.ts";
import { int, object, text } from "./schemas.ts";

const schema = JSON.stringify({ title: "Order", ...object({ sku: text, quantity: int }) });
const cwd = scratch({
  "order.json": schema,
  "order.mjs": `export const Order = ${schema};`,
  "policy.shield": "contract Order { sku: string, quantity: int }\ncontract Other { id: int }",
  "fields.json": JSON.stringify({
    strict_mode: true,
    fields: [{ path: "quantity", type: "integer", known_aliases: ["how_many"] }],
  }),
});
const repair = (args: string, input: string) =>
  shield(["repair", ...args.split(" "), "--payload", "-"], { cwd, input });

test("prints the payload before and after", () => {
  const { status, stdout } = repair("--schema order.json", "{sku: 'A', qty: '2'}\n");
  expect(status).toBe(0);
  expect(stdout).toMatchInlineSnapshot(`
    "Order: repaired

    Before
      {sku: 'A', qty: '2'}

    Repairs
      bare_key
      quote_style
      quantity: fuzzy_rename "qty" → "quantity" (confidence 0.8)
      quantity: coercion "2" → 2 (confidence 0.95)

    After
      {
        "sku": "A",
        "quantity": 2
      }
    "
  `);
});

test.each(["policy.shield --contract Order", "--model order.mjs:Order"])("takes a contract from %s", (args) => {
  const { stdout } = repair(`${args} --json --history log.jsonl`, '{"sku": "A", "quantity": "2"}');
  expect(JSON.parse(stdout)).toMatchObject({ status: "repaired", value: { sku: "A", quantity: 2 } });
  expect(readFileSync(join(cwd, "log.jsonl"), "utf8")).toContain('"strategy":"coercion"');
});

test.each([
  ["--schema fields.json", '{"how_many": 2}', 0],
  ["--schema fields.json", '{"how_many": 2, "mood": "good"}', 1],
  ["--schema order.json --confidence-threshold 0.9", '{"SKU": "A", "qty": 2}', 1],
  ["--schema order.json --strict", '{"sku": "A", "quantity": 2, "mood": "good"}', 2],
  ["--schema order.json --max-attempts 0", '{"sku": "A", "qty": 2}', 2],
])("%s on %s exits with %i", (args, input, status) => {
  expect(repair(args, input)).toMatchObject({ status, stderr: "" });
});

test.each([
  ["policy.shield", "choose one with --contract: Order, Other"],
  ["policy.shield --schema order.json", "exactly one of"],
  ["--model order.mjs:Nope", "does not export Nope"],
  ["--schema order.json --confidence-threshold 80", "from 0 to 1"],
])("%s cannot run", (args, message) => {
  expect(repair(args, "{}")).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
