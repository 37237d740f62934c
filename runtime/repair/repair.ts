import { accepted, acceptWithDefaults, crashed, refused, unreadable } from "../contract/report.ts";
import type { Repair, RepairOptions, RepairReport, Schema } from "../contract/types.ts";
import { violations } from "../contract/violations.ts";
import { Fault } from "../fault.ts";
import { hasTooManyParts, isTooDeep, TOO_DEEP, TOO_MANY_PARTS } from "../json.ts";
import { choosePayload } from "./choose.ts";
import { mend } from "./mend.ts";
import { findPayloads } from "./read/payloads.ts";
import { type Job, type Log, Site } from "./site.ts";
import { survey } from "./survey.ts";

/** Makes model output, or a value, fit a schema, or says why it will not. It never throws or changes its input. */
export function repairValue(schema: Schema, textOrValue: unknown, options: RepairOptions = {}): RepairReport {
  try {
    const report =
      typeof textOrValue === "string"
        ? repairText(schema, textOrValue, options)
        : repairData(schema, textOrValue, [], options);
    if (report.status !== "valid") options.history?.(report, schema.name);
    return report;
  } catch (error) {
    return crashed(error);
  }
}

function repairText(schema: Schema, text: string, options: RepairOptions): RepairReport {
  if (hasTooManyParts(text)) return unreadable(TOO_MANY_PARTS);
  const payloads = findPayloads(text, (word) => survey(schema).isMember(word));
  if (payloads instanceof Fault) return unreadable(payloads.cause);
  if (payloads.length === 0 && survey(schema).isMember(text)) {
    return repairData(schema, text, [{ path: "", strategy: "bare_string", confidence: 1 }], options, text);
  }
  const only = payloads.length === 1 ? payloads[0] : undefined;
  if (only && !only.aside) return repairData(schema, only.value, only.repairs, options, text);
  return choosePayload(schema, payloads, ({ value, repairs }) => repairData(schema, value, repairs, options, text));
}

function repairData(
  schema: Schema,
  value: unknown,
  repairs: Repair[],
  options: RepairOptions,
  text?: string,
): RepairReport {
  const valid = schema.is(value);
  if (text === undefined && (schema.unbounded || !valid) && isTooDeep(value)) return unreadable(TOO_DEEP);
  if (valid && !(schema.fill && survey(schema).hasOpenDefaults)) return acceptWithDefaults(schema, value, repairs);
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

/** The text is searched only if a number is about to become a string: version `2.0` must not become `"2"`. */
function respeltNumbers(text = ""): Job["wasRespelt"] {
  let respelt: Set<number> | undefined;
  return (value) => {
    respelt ??= new Set(text.match(/(?<![\d.])\d+(?:\.\d+(?:e[-+]?\d+)?|e[-+]?\d+)|(?<=\+)\d+/gi)?.map(Number));
    return respelt.has(Math.abs(value)) || Object.is(value, -0);
  };
}
