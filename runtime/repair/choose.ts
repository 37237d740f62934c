import { alternatives } from "../contract/describe.ts";
import { unreadable } from "../contract/report.ts";
import type { RepairReport, Schema } from "../contract/types.ts";
import { isObject } from "../json.ts";
import { factsAbout } from "./names/fields.ts";
import { hasKeyWithin, isPartOf, same } from "./objects.ts";
import { NO_JSON, type Payload, SEVERAL } from "./read/payloads.ts";

const isSchemaEcho = (value: unknown): boolean =>
  isObject(value) && value.type === "object" && (isObject(value.properties) || Array.isArray(value.required));

/** The report for the one payload that is about the contract. Any other attempt at it, even a bad one, is a rival. */
export function choosePayload(
  schema: Schema,
  payloads: readonly Payload[],
  repair: (payload: Payload) => RepairReport,
): RepairReport {
  const answers = payloads.filter(({ aside }) => !aside);
  if (answers.length === 0) return unreadable(NO_JSON);
  const reports = answers.map(repair);
  const winner = reports.find((report) => report.ok);
  if (!winner)
    return reports[answers.findIndex(({ value }) => isAttempt(schema, value))] ?? (reports[0] as RepairReport);

  const isRival = (payload: Payload): boolean => {
    const { value } = payload;
    const report = reports[answers.indexOf(payload)];
    if (report?.ok) return !same(report.value, winner.value);
    if (Array.isArray(value) && Array.isArray(winner.value)) return true;
    // The request, quoted back, may be part of the answer.
    return isAttempt(schema, value) && !(isObject(value) && isObject(winner.value) && isPartOf(value, winner.value));
  };
  return payloads.some(isRival) ? unreadable(SEVERAL) : winner;
}

function isAttempt(schema: Schema, value: unknown): boolean {
  const objects = alternatives(schema, schema.root)
    .flatMap((shape) => (shape.kind === "list" ? alternatives(schema, shape.item) : shape))
    .filter((shape) => shape.kind === "object");
  const isTelling = (key: string): boolean =>
    key === "error" || objects.some((shape) => shape.fields.length === 0 || factsAbout(key, shape).varied.length > 0);
  return !isSchemaEcho(value) && hasKeyWithin(value, isTelling);
}
