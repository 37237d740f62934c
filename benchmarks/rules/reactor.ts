import { z } from "zod";
import {
  ajv,
  between,
  cel,
  example,
  fromState,
  jsonLogic,
  parsed,
  pick,
  proposals,
  v,
  type Workload,
  withoutContracts,
  zod,
} from "./workload.ts";

const MODES = ["auto", "manual", "standby"] as const;
const state = parsed({ temperature_c: 310.5, min_temperature_c: 20, max_temperature_c: 400, max_pressure_bar: 155 });
const isGradual = (temperature: number): boolean =>
  Math.abs(temperature - state.temperature_c) <= state.temperature_c * 0.1;

export const reactor: Workload = {
  name: "reactor",
  policy: example("reactor"),
  untyped: withoutContracts(example("reactor"), `rule mode { require proposal.mode in ${JSON.stringify(MODES)} }`),
  fields: { temperature_c: "number", pressure_bar: "number", flow_lpm: "number", mode: "string" },
  state,
  proposals: proposals(
    1024,
    () => ({
      temperature_c: between(2850, 3350) / 10,
      pressure_bar: between(900, 1550) / 10,
      flow_lpm: between(1, 900),
      mode: pick(MODES),
    }),
    [
      () => ({ temperature_c: 450.5 }),
      () => ({ temperature_c: 360.5 }),
      () => ({ pressure_bar: 170.5 }),
      () => ({ flow_lpm: 0 }),
      () => ({ mode: "turbo" }),
    ],
  ),
  handWritten: (p) =>
    p.temperature_c >= state.min_temperature_c &&
    p.temperature_c <= state.max_temperature_c &&
    p.pressure_bar <= state.max_pressure_bar &&
    p.flow_lpm > 0 &&
    isGradual(p.temperature_c) &&
    (p.mode === "auto" || p.mode === "manual" || p.mode === "standby"),
  peers: () => ({
    "json-logic-engine": jsonLogic(
      [
        { "<=": [v("s.min_temperature_c"), v("p.temperature_c"), v("s.max_temperature_c")] },
        { "<=": [v("p.pressure_bar"), v("s.max_pressure_bar")] },
        { ">": [v("p.flow_lpm"), 0] },
        { "<=": [{ "*": [v("s.temperature_c"), 0.9] }, v("p.temperature_c"), { "*": [v("s.temperature_c"), 1.1] }] },
        { in: [v("p.mode"), MODES] },
      ],
      state,
    ),
    zod: zod(
      z.strictObject({
        temperature_c: z.number().min(state.min_temperature_c).max(state.max_temperature_c).refine(isGradual),
        pressure_bar: z.number().max(state.max_pressure_bar),
        flow_lpm: z.number().positive(),
        mode: z.enum(MODES),
      }),
    ),
    Ajv: ajv(
      {
        required: ["temperature_c", "pressure_bar", "flow_lpm", "mode"],
        properties: {
          temperature_c: {
            type: "number",
            minimum: fromState("min_temperature_c"),
            maximum: fromState("max_temperature_c"),
          },
          pressure_bar: { type: "number", maximum: fromState("max_pressure_bar") },
          flow_lpm: { type: "number", exclusiveMinimum: 0 },
          mode: { enum: MODES },
        },
      },
      state,
      (p) => isGradual(p.temperature_c),
    ),
    "cel-js": cel(
      [
        "p.temperature_c >= s.min_temperature_c && p.temperature_c <= s.max_temperature_c",
        "p.pressure_bar <= s.max_pressure_bar && p.flow_lpm > 0.0",
        "p.temperature_c >= s.temperature_c * 0.9 && p.temperature_c <= s.temperature_c * 1.1",
        `p.mode in ${JSON.stringify(MODES)}`,
      ],
      state,
    ),
  }),
};
