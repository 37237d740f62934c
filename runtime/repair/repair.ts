import { accepted, acceptWithDefaults, crashed, refused, unreadable } from "../contract/report.ts";
import type { Repair, RepairOptions, RepairReport, Schema } from "../contract/types.ts";
import { violations } from "../contract/violations.ts";
import { Fault } from "../fault.ts";
import { hasTooManyParts, isObject, isTooDeep, TOO_DEEP, TOO_MANY_PARTS } from "../json.ts";
import type { ObjectShape } from "../shape.ts";
import { mend } from "./mend.ts";
import { fieldNamed } from "./names/fields.ts";
import { isAbsent } from "./objects.ts";
import { isSchemaEcho, readAnswer } from "./read/answer.ts";
import { type Job, type Log, Site } from "./site.ts";
import { type Survey, survey } from "./survey.ts";

const NO_OPTIONS: RepairOptions = {};

/** Makes model output, or a value, fit a schema, or says why it will not. It never throws or changes its input. */
export function repairValue(schema: Schema, textOrValue: unknown, options = NO_OPTIONS): RepairReport {
  try {
    const report =
      typeof textOrValue === "string"
        ? repairText(schema, textOrValue, options)
        : repairData(schema, survey(schema), textOrValue, [], options);
    if (report.status !== "valid") options.history?.(report, schema.name);
    return report;
  } catch (error) {
    return crashed(error);
  }
}

function repairText(schema: Schema, text: string, options: RepairOptions): RepairReport {
  if (hasTooManyParts(text)) return unreadable(TOO_MANY_PARTS);
  const facts = survey(schema);
  const answer = readAnswer(text, facts, options.strict);
  if (answer instanceof Fault) return unreadable(answer.cause);
  return repairData(schema, facts, answer.value, answer.repairs, options, text);
}

function repairData(
  schema: Schema,
  { openRoot, hasOpenDefaults }: Survey,
  value: unknown,
  repairs: Repair[],
  options: RepairOptions,
  text?: string,
): RepairReport {
  const valid = schema.is(value);
  if (text === undefined && (schema.unbounded || !valid) && isTooDeep(value)) return unreadable(TOO_DEEP);
  if (openRoot && echoes(value, openRoot)) return unreadable("it is the schema; send a value that fits the schema");
  const mayBeWrapped = openRoot && isObject(value) && openRoot.fields.every((field) => isAbsent(value, field));
  if (valid && !hasOpenDefaults && !mayBeWrapped) return acceptWithDefaults(schema, value, repairs);
  // This throws on a BigInt, which no report could hold.
  if (text === undefined && !valid) JSON.stringify(value);

  const job: Job = { schema, options, valid, wasRespelt: respeltNumbers(text) };
  const log: Log = { repairs: [...repairs], refusals: [] };
  const mended = mend(value, new Site(job, log, schema.root));
  if (log.refusals.length === 0) {
    if (schema.is(mended)) return acceptWithDefaults(schema, mended, log.repairs);
    if (valid && log.repairs.every(({ from }) => from === undefined)) return accepted(value, repairs);
  }
  const others = violations(schema, mended).filter(
    ({ path }) => !log.refusals.some((refusal) => refusal.path === path),
  );
  return refused([...log.refusals, ...others], mended, log.repairs);
}

/** Whether a value is the schema of an open object, which may well be valid by it. */
function echoes(value: unknown, shape: ObjectShape): boolean {
  if (!isObject(value) || !isObject(value.properties)) return false;
  const described = Object.entries(value.properties).filter(([key]) => fieldNamed(shape, key));
  if (fieldNamed(shape, "properties")) return described.length === shape.fields.length && isSchemaEcho(value);
  return described.length > 0 && (isSchemaEcho(value) || described.every(([, it]) => isObject(it) && "type" in it));
}

/** The text is searched only if a number is about to become a string: version `2.0` must not become `"2"`. */
function respeltNumbers(text = ""): Job["wasRespelt"] {
  let respelt: Set<number> | undefined;
  return (value) => {
    respelt ??= new Set(text.match(/(?<![\d.])\d+(?:\.\d+(?:e[-+]?\d+)?|e[-+]?\d+)|(?<=\+)\d+/gi)?.map(Number));
    return respelt.has(Math.abs(value)) || Object.is(value, -0);
  };
}
