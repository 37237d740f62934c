import { z } from "zod";
import {
  ajv,
  between,
  type Check,
  cel,
  example,
  jsonLogic,
  parsed,
  pick,
  proposals,
  v,
  type Workload,
  withoutContracts,
  zod,
} from "./workload.ts";

const ACTIONS = ["BUY", "SELL", "HOLD"] as const;
const TICKER = /^[A-Z]{1,5}$/;
const state = parsed({ price: 150.25, max_position: 50_000 });

const isSound: Check = (p) =>
  p.action === "HOLD" ||
  ((p.action !== "BUY" || p.stop_loss < state.price) &&
    p.quantity * state.price <= state.max_position &&
    (p.action === "BUY" ? 1 : -1) * (p.take_profit - state.price) >= 2 * Math.abs(state.price - p.stop_loss));

function order(): object {
  const action = pick(ACTIONS);
  const side = action === "SELL" ? -1 : 1;
  const risk = between(100, 900);
  return {
    action,
    ticker: pick(["ACME", "IBM", "F", "GOOGL"]),
    quantity: between(1, 300),
    stop_loss: (15025 - side * risk) / 100,
    take_profit: (15025 + side * (risk * 2 + between(1, 900))) / 100,
  };
}

const isHold = { "==": [v("p.action"), "HOLD"] };
const isBuy = { "==": [v("p.action"), "BUY"] };
const reward = { "*": [{ if: [isBuy, 1, -1] }, { "-": [v("p.take_profit"), v("s.price")] }] };
const risk = { max: [{ "-": [v("s.price"), v("p.stop_loss")] }, { "-": [v("p.stop_loss"), v("s.price")] }] };

export const trading: Workload = {
  name: "trading",
  policy: example("trading"),
  untyped: withoutContracts(
    example("trading"),
    `rule action { require proposal.action in ${JSON.stringify(ACTIONS)} }`,
  ),
  fields: { action: "string", ticker: "string", quantity: "int?", stop_loss: "number?", take_profit: "number?" },
  state,
  proposals: proposals(1024, order, [
    () => ({ action: "SHORT" }),
    () => ({ ticker: "acme" }),
    () => ({ action: "BUY", quantity: 900 }),
    () => ({ action: "BUY", stop_loss: 151.5 }),
    () => ({ action: "BUY", take_profit: 150.5 }),
  ]),
  handWritten: (p) => ACTIONS.includes(p.action) && TICKER.test(p.ticker) && isSound(p),
  peers: () => ({
    "json-logic-engine": jsonLogic(
      [
        { in: [v("p.action"), ACTIONS] },
        { test: [TICKER.source, v("p.ticker")] },
        { or: [{ "!": isBuy }, { "<": [v("p.stop_loss"), v("s.price")] }] },
        { or: [isHold, { "<=": [{ "*": [v("p.quantity"), v("s.price")] }, v("s.max_position")] }] },
        { or: [isHold, { ">=": [reward, { "*": [2, risk] }] }] },
      ],
      state,
    ),
    zod: zod(
      z
        .strictObject({
          action: z.enum(ACTIONS),
          ticker: z.string().regex(TICKER),
          quantity: z.number(),
          stop_loss: z.number(),
          take_profit: z.number(),
        })
        .refine(isSound),
    ),
    Ajv: ajv(
      {
        required: ["action", "ticker"],
        properties: {
          action: { enum: ACTIONS },
          ticker: { type: "string", pattern: TICKER.source },
          quantity: { type: "integer" },
          stop_loss: { type: "number" },
          take_profit: { type: "number" },
        },
      },
      state,
      isSound,
    ),
    "cel-js": cel(
      [
        `p.action in ${JSON.stringify(ACTIONS)} && p.ticker.matches("${TICKER.source}")`,
        `p.action != "BUY" || p.stop_loss < s.price`,
        `p.action == "HOLD" || p.quantity * s.price <= s.max_position`,
        `p.action == "HOLD" || (p.action == "BUY" ? 1.0 : -1.0) * (p.take_profit - s.price) >= 2.0 * abs(s.price - p.stop_loss)`,
      ],
      state,
    ),
  }),
};
