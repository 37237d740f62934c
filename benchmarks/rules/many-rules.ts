import { z } from "zod";
import {
  ajv,
  between,
  type Check,
  cel,
  fromState,
  jsonLogic,
  parsed,
  proposals,
  v,
  type Workload,
  withoutContracts,
  zod,
} from "./workload.ts";

const FIELDS = Array.from({ length: 50 }, (_, at) => `reading_${at}`);
const state = parsed(Object.fromEntries(FIELDS.map((field) => [`max_${field}`, between(900, 1000)])));

interface Rule {
  readonly shield: string;
  readonly js: string;
  readonly logic: object;
  readonly schema: object;
  readonly field: string;
  readonly refine: (schema: z.ZodNumber) => z.ZodNumber;
}

/** Ten rules a field: a limit from state, then lower bounds, upper bounds and forbidden values. */
function rule(position: number): Rule {
  const field = FIELDS[position % FIELDS.length] as string;
  const [read, round] = [v(`p.${field}`), Math.floor(position / FIELDS.length)];
  const write = (operator: string, bound: string | number, schema: object, refine: Rule["refine"]): Rule => {
    const text = `p.${field} ${operator} ${bound}`;
    const logic = { [operator]: [read, typeof bound === "string" ? v(bound) : bound] };
    return {
      shield: text,
      js: text.replace("!=", "!=="),
      logic,
      schema: { properties: { [field]: schema } },
      field,
      refine,
    };
  };
  if (round === 0)
    return write("<=", `s.max_${field}`, { maximum: fromState(`max_${field}`) }, (it) =>
      it.max(state[`max_${field}`] as number),
    );
  if (round % 3 === 1) return write(">=", round, { minimum: round }, (it) => it.min(round));
  if (round % 3 === 2) return write("<", 900 - round, { exclusiveMaximum: 900 - round }, (it) => it.lt(900 - round));
  return write("!=", 800 + round, { not: { const: 800 + round } }, (it) => it.refine((value) => value !== 800 + round));
}

const rules = Array.from({ length: 500 }, (_, position) => rule(position));
const fault = (value: number) => () => ({ [FIELDS[between(0, FIELDS.length - 1)] as string]: value });
const zodField = (field: string): z.ZodNumber =>
  rules.filter((each) => each.field === field).reduce((schema, each) => each.refine(schema), z.number());

const policy = `
  contract Readings { ${FIELDS.map((field) => `${field}: number`).join(", ")} }
  contract Limits { ${FIELDS.map((field) => `max_${field}: number`).join(", ")} }
  ruleset limits(p: Readings, s: Limits) {
    ${rules.map((each, at) => `rule limit_${at} { require ${each.shield} }`).join("\n")}
  }`;

export const manyRules: Workload = {
  name: "500 rules",
  policy,
  untyped: withoutContracts(policy),
  fields: Object.fromEntries(FIELDS.map((field) => [field, "number"])),
  state,
  proposals: proposals(256, () => Object.fromEntries(FIELDS.map((field) => [field, between(10, 799)])), [
    fault(2000),
    fault(5),
    fault(895),
    fault(806),
  ]),
  handWritten: new Function("s", `return (p) => ${rules.map((each) => each.js).join(" && ")};`)(state) as Check,
  peers: () => ({
    "json-logic-engine": jsonLogic(
      rules.map((each) => each.logic),
      state,
    ),
    zod: zod(z.object(Object.fromEntries(FIELDS.map((field) => [field, zodField(field)])))),
    Ajv: ajv({ additionalProperties: true, required: FIELDS, allOf: rules.map((each) => each.schema) }, state),
    "cel-js": cel(
      rules.map((each) => each.shield.replace(/ (\d+)$/, " $1.0")),
      state,
    ),
  }),
};
