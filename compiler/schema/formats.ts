import type * as formats from "../../runtime/contract/formats.ts";

/** Each format that `@format` takes, and the runtime function that checks it. */
export const FORMATS: ReadonlyMap<string, keyof typeof formats> = new Map([
  ["date", "isDate"],
  ["date-time", "isDateTime"],
  ["duration", "isDuration"],
  ["email", "isEmail"],
  ["hostname", "isHostname"],
  ["ipv4", "isIpv4"],
  ["ipv6", "isIpv6"],
  ["json-pointer", "isJsonPointer"],
  ["time", "isTime"],
  ["uri", "isUri"],
  ["uri-reference", "isUriReference"],
  ["url", "isUrl"],
  ["uuid", "isUuid"],
]);

export const FORMAT_NAMES: readonly string[] = [...FORMATS.keys()];
