import { z } from "zod";
import {
  ajv,
  between,
  type Check,
  cel,
  type Data,
  jsonLogic,
  parsed,
  pick,
  proposals,
  v,
  type Workload,
  withoutContracts,
  zod,
} from "./workload.ts";

const state = parsed({ skus: Array.from({ length: 10_000 }, (_, at) => `SKU-${100_000 + at * 7}`), budget: 2_000_000 });
const skus = new Set(state.skus);
const totalOf = (items: Data[]): number => items.reduce((sum, item) => sum + item.quantity * item.price, 0);
const isAffordable: Check = (p) => totalOf(p.items) <= state.budget;

const item = (): object => ({ sku: pick(state.skus), quantity: between(1, 20), price: between(100, 9999) / 100 });
const spoil = (change: object) => (p: Data) => ({ items: p.items.with(between(0, 999), { ...item(), ...change }) });

const policy = `
  contract Order { items: { sku: string, quantity: int, price: number }[] }
  contract Catalogue { skus: string[], budget: number }
  ruleset order(proposal: Order, state: Catalogue) {
    rule known_sku { for item in proposal.items require item.sku in state.skus }
    rule some_ordered { for item in proposal.items require item.quantity > 0 }
    rule in_budget { require proposal.items.map(item => item.quantity * item.price).sum() <= state.budget }
  }`;

export const lineItems: Workload = {
  name: "1,000 items",
  policy,
  untyped: withoutContracts(policy),
  fields: { items: [{ sku: "string", quantity: "int", price: "number" }] },
  state,
  proposals: proposals(32, () => ({ items: Array.from({ length: 1000 }, item) }), [
    spoil({ sku: "SKU-0" }),
    spoil({ quantity: 0 }),
    spoil({ price: 9_000_000.5 }),
  ]),
  handWritten: (p) => p.items.every((each: Data) => skus.has(each.sku) && each.quantity > 0) && isAffordable(p),
  peers: () => ({
    "json-logic-engine": jsonLogic(
      [
        { all: [v("p.items"), { and: [{ member: [v("sku")] }, { ">": [v("quantity"), 0] }] }] },
        {
          "<=": [
            {
              reduce: [
                v("p.items"),
                { "+": [v("accumulator"), { "*": [v("current.quantity"), v("current.price")] }] },
                0,
              ],
            },
            v("s.budget"),
          ],
        },
      ],
      state,
      skus,
    ),
    zod: zod(
      z
        .strictObject({
          items: z.array(z.strictObject({ sku: z.enum(state.skus), quantity: z.int().positive(), price: z.number() })),
        })
        .refine(isAffordable),
    ),
    Ajv: ajv(
      {
        required: ["items"],
        properties: {
          items: {
            type: "array",
            items: {
              type: "object",
              additionalProperties: false,
              required: ["sku", "quantity", "price"],
              properties: {
                sku: { type: "string" },
                quantity: { type: "integer", exclusiveMinimum: 0 },
                price: { type: "number" },
              },
            },
          },
        },
      },
      state,
      (p) => p.items.every((each: Data) => skus.has(each.sku)) && isAffordable(p),
    ),
    "cel-js": cel(
      ["p.items.all(i, member(i.sku) && i.quantity > 0.0)", "sum(p.items.map(i, i.quantity * i.price)) <= s.budget"],
      state,
      skus,
    ),
  }),
};
