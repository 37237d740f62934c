import * as runtime from "../../runtime/index.ts";

const RUNTIME_NAMES = {
  date: "isDate",
  "date-time": "isDateTime",
  duration: "isDuration",
  email: "isEmail",
  hostname: "isHostname",
  ipv4: "isIpv4",
  ipv6: "isIpv6",
  "json-pointer": "isJsonPointer",
  time: "isTime",
  uri: "isUri",
  "uri-reference": "isUriReference",
  url: "isUrl",
  uuid: "isUuid",
} as const;

/** Each format that `@format` takes, with the runtime function that checks it. */
export const FORMATS = new Map(
  // biome-ignore lint/performance/noDynamicNamespaceImportAccess: the compiler needs every format.
  Object.entries(RUNTIME_NAMES).map(([format, name]) => [format, { name, test: runtime[name] }]),
);

export const FORMAT_NAMES: readonly string[] = [...FORMATS.keys()];
