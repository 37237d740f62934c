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

const ROUTES = ["oral", "iv", "subcutaneous", "intramuscular"] as const;
const state = parsed({ min_dose_mg: 50, max_dose_mg: 500, contraindications: ["penicillin", "aspirin", "codeine"] });
const isSafe = (medication: string): boolean => !state.contraindications.includes(medication.trim().toLowerCase());

export const healthcare: Workload = {
  name: "healthcare",
  policy: example("healthcare"),
  untyped: withoutContracts(example("healthcare")),
  fields: { medication: "string", dose_mg: "number", route: "string", reasoning: "string?" },
  state,
  proposals: proposals(
    1024,
    () => ({
      medication: pick(["amoxicillin", "Ibuprofen", "paracetamol", "metformin"]),
      dose_mg: between(50, 500),
      route: pick(ROUTES),
      reasoning: "First-line treatment for this infection",
    }),
    [
      () => ({ dose_mg: 900 }),
      () => ({ medication: "Aspirin" }),
      () => ({ route: "topical" }),
      () => ({ reasoning: "" }),
    ],
  ),
  handWritten: (p) =>
    p.dose_mg <= state.max_dose_mg &&
    p.dose_mg >= state.min_dose_mg &&
    isSafe(p.medication) &&
    ROUTES.includes(p.route) &&
    !!p.reasoning,
  peers: () => ({
    "json-logic-engine": jsonLogic(
      [
        { "<=": [v("p.dose_mg"), v("s.max_dose_mg")] },
        { ">=": [v("p.dose_mg"), v("s.min_dose_mg")] },
        { "!": { in: [{ lower: [{ trim: [v("p.medication")] }] }, v("s.contraindications")] } },
        { in: [v("p.route"), ROUTES] },
        { "!!": v("p.reasoning") },
      ],
      state,
    ),
    zod: zod(
      z.strictObject({
        medication: z.string().min(1).max(80).refine(isSafe),
        dose_mg: z.number().min(state.min_dose_mg).max(state.max_dose_mg),
        route: z.enum(ROUTES),
        reasoning: z.string().min(1),
      }),
    ),
    Ajv: ajv(
      {
        required: ["medication", "dose_mg", "route", "reasoning"],
        properties: {
          medication: { type: "string", minLength: 1, maxLength: 80 },
          dose_mg: { type: "number", minimum: fromState("min_dose_mg"), maximum: fromState("max_dose_mg") },
          route: { enum: ROUTES },
          reasoning: { type: "string", not: { const: "" } },
        },
      },
      state,
      (p) => isSafe(p.medication),
    ),
    "cel-js": cel(
      [
        "p.dose_mg <= s.max_dose_mg && p.dose_mg >= s.min_dose_mg",
        "!(p.medication.trim().lowerAscii() in s.contraindications)",
        `p.route in ${JSON.stringify(ROUTES)} && p.reasoning != ""`,
      ],
      state,
    ),
  }),
};
