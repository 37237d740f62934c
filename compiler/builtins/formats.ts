import { Fault } from "../../runtime/fault.ts";
import { fixedOffset } from "../../runtime/values/calendar.ts";
import { covers, readRange } from "../../runtime/values/cidr.ts";
import * as runtime from "../../runtime/values/index.ts";
import ipaddr from "../../runtime/values/ipaddr.lazy.ts";
import { BOOL, INT, NUMBER, STRING } from "../shapes.ts";
import { atMost, isInteger, real } from "../symbolic/smt/numbers.ts";
import type { Query } from "../symbolic/smt/query.ts";
import { and, text as constant, equal, implies, not, or, type Term } from "../symbolic/smt/term.ts";
import type { Value } from "../symbolic/value.ts";
import { type Builtins, number, optional, recordOf, type TextFormat, text } from "./entry.ts";

/** Absolute, and read alike on every system. */
const PLAIN_FOLDER = /^(?:\/\.?\w+(?:[.-]\w+)*)+$/;

/** What is surely in a folder is in its parent, and what is surely outside the parent is outside the folder. */
function describeFolder(query: Query, result: Value, [path, dir, base]: readonly Term[]): boolean {
  const folder = dir?.constant;
  if (typeof folder !== "string" || !PLAIN_FOLDER.test(folder)) return false;
  const isKnown = not(result.is("missing"));
  const own = { folder, isInside: and(isKnown, result.truth()), isOutside: and(isKnown, not(result.truth())) };
  for (const other of query.join(`folders of ${path?.key} ${base?.key}`, own)) {
    const [child, parent] = folder.length > other.folder.length ? [own, other] : [other, own];
    if (!child.folder.startsWith(`${parent.folder}/`)) continue;
    query.know(and(implies(child.isInside, parent.isInside), implies(parent.isOutside, child.isOutside)));
  }
  return false;
}

const INSTANT: TextFormat = {
  code: "invalid-time",
  noun: "a date or time",
  help: "write ISO 8601, such as `2031-05-01` or `2031-05-01T09:00:00Z`",
  read: runtime.time,
};

const instantsNear = (numbers: readonly number[]): number[] =>
  [0, ...numbers].filter((x) => Math.abs(x) < 1e14).flatMap((x) => [x, x - 1000, x + 1000]);

/** An address that is in a range is in each range that covers that one. */
function describeRange(query: Query, result: Value, [ip, cidr]: readonly Term[]): boolean {
  const range = typeof cidr?.constant === "string" ? readRange(cidr.constant) : undefined;
  if (!range || range instanceof Fault) return false;
  const own = { range, isInside: result.truth(), isError: result.is("missing") };
  for (const other of query.join(`ranges of ${ip?.key}`, own)) {
    query.know(equal(own.isError, other.isError));
    if (covers(range, other.range)) query.know(or(own.isError, implies(other.isInside, own.isInside)));
    if (covers(other.range, range)) query.know(or(own.isError, implies(own.isInside, other.isInside)));
  }
  return false;
}

/** A range's own address, one in its other half, and one in the range beside it. */
function addressesNear(cidr: string): string[] {
  const range = readRange(cidr);
  if (range instanceof Fault) return [];
  const flipped = (bit: number): string => {
    const bytes = range.address.toByteArray().map((byte, at) => (at === bit >> 3 ? byte ^ (0x80 >> (bit & 7)) : byte));
    return ipaddr().fromByteArray(bytes).toString();
  };
  return [String(range.address), flipped(range.bits), flipped(range.bits - 1)];
}

/** Each version that a range names, and the next one at each of its three places. */
const versionsNear = (range: string): string[] =>
  (range.match(/\d{1,9}(?:\.\d{1,9}){0,2}/g) ?? []).flatMap((written) => {
    const [major = 0, minor = 0, patch = 0] = written.split(".").map(Number);
    return [
      `${major}.${minor}.${patch}`,
      `${major}.${minor}.${patch + 1}`,
      `${major}.${minor + 1}.0`,
      `${major + 1}.0.0`,
    ];
  });

const urlsWith = (texts: readonly string[], numbers: readonly number[]): string[] => {
  const host = texts.find((it) => it.includes(".")) ?? "a";
  return [
    ...texts.flatMap((it) => [`https://${it}`, `https://a${it}`, `${it}://${host}`, `https://${host}${it}`]),
    ...numbers.map((port) => `https://${host}:${port}`),
  ];
};

const CALENDAR = {
  year: [0, 10_000],
  month: [1, 12],
  day: [1, 31],
  weekday: [1, 7],
  hour: [0, 23],
  minute: [0, 59],
} as const;

function describeCalendar(query: Query, result: Value): boolean {
  for (const [name, [least, most]] of Object.entries(CALENDAR)) {
    const x = result.field(constant(name)).number();
    query.know(or(result.is("missing"), and(isInteger(x), atMost(real(least), x), atMost(x, real(most)))));
  }
  return false;
}

/** Every hour of a day, then every day of a week. */
const HOURS = Array.from({ length: 31 }, (_, at) => Date.UTC(2030, 0, 1 + Math.max(0, at - 23), at < 24 ? at : 12));

/** The built-ins that read a text in some notation. */
const NOT_IN_HOST = /[A-Z/*@]|^[^[:]+:\d+$/;

export const FORMATS = {
  time: {
    form: "function",
    params: [text("text", INSTANT)],
    result: NUMBER,
    doc: "An ISO 8601 date or time in milliseconds since 1970; UTC if it has no zone.",
    code: "time",
    makesFractions: true,
    fallible: true,
    model: (_, opaque) =>
      opaque({ likely: (_, numbers) => instantsNear(numbers).map((x) => new Date(x).toISOString()) }),
  },
  within: {
    form: "method",
    params: [text("path"), text("dir"), optional(text("base"))],
    result: BOOL,
    doc: "Whether the path is the folder or inside it, after normalising both; `base` resolves a relative path.",
    code: "within",
    fallible: true,
    model: (args, opaque) =>
      opaque({
        describe: (query, result) =>
          describeFolder(
            query,
            result,
            args.map((arg) => arg.text()),
          ),
        likeliest: (texts) => [
          "/a",
          "/b",
          "/a/b",
          "/",
          "a",
          ".",
          "",
          ...texts.flatMap((path) => [`${path}/a`, `${path}a`]),
        ],
      }),
  },
  host: {
    form: "method",
    params: [text("url")],
    result: STRING,
    doc: "The URL's host name in lower case, without the port.",
    neverGives: NOT_IN_HOST,
    code: "host",
    fallible: true,
    model: (_, opaque) =>
      opaque({ likely: (texts) => [...texts, "a", "b"].flatMap((host) => [`https://${host}`, `https://a${host}`]) }),
  },
  url: {
    form: "method",
    params: [text("text")],
    result: recordOf({ scheme: STRING, host: STRING, port: INT, path: STRING }, "port"),
    doc: "A URL's `scheme`, `host`, `path` with `..` resolved, and `port`, which is absent if neither the URL nor its scheme gives one.",
    fieldsNeverGive: { scheme: /[A-Z:/]/, host: NOT_IN_HOST },
    code: "url",
    fallible: true,
    model: (_, opaque) => opaque({ likeliest: (texts, numbers) => urlsWith([...texts, "http", "b"], numbers) }),
  },
  in_cidr: {
    form: "method",
    params: [
      text("ip"),
      text("range", {
        noun: "a range of addresses",
        help: "write CIDR notation, such as `10.0.0.0/8` or `fd00::/8`",
        read: readRange,
      }),
    ],
    result: BOOL,
    doc: "Whether the IPv4 or IPv6 address is in the range. `::ffff:10.0.0.1` counts as `10.0.0.1`.",
    code: "inCidr",
    fallible: true,
    model: (args, opaque) =>
      opaque({
        describe: (query, result) =>
          describeRange(
            query,
            result,
            args.map((arg) => arg.text()),
          ),
        likeliest: (texts) => [...texts.flatMap(addressesNear), "192.0.2.1", "192.0.2.0/24", "2001:db8::1", "a"],
      }),
  },
  satisfies: {
    form: "method",
    params: [
      text("version"),
      text("range", {
        noun: "a range of versions",
        help: "write it as npm does, such as `^1.2.0` or `>=1.2.0 <2.0.0`",
        read: (it) => runtime.satisfies("0.0.0", it),
      }),
    ],
    result: BOOL,
    doc: "Whether the semantic version is in the range, as npm decides: a pre-release is only in a range that names one of its version.",
    code: "satisfies",
    fallible: true,
    model: (_, opaque) => opaque({ likeliest: (texts) => [...texts.flatMap(versionsNear), "0.0.0", "1.0.0", "a"] }),
  },
  local: {
    form: "function",
    params: [
      number("ms"),
      text("zone", {
        noun: "a time zone",
        help: "write a name such as `Europe/Paris`, `UTC`, or an offset such as `+05:30`",
        read: (it) => runtime.localInZone(0, it),
      }),
    ],
    result: recordOf(Object.fromEntries(Object.keys(CALENDAR).map((name) => [name, INT]))),
    doc: "The `year`, `month`, `day`, `weekday` (1 is Monday, 7 Sunday), `hour` and `minute` in a zone such as `Europe/Paris`, `UTC` or `+05:30`.",
    fieldsNeverGive: { month: /^0$/, day: /^0$/, weekday: /^0$/, hour: /^24$/, minute: /^60$/ },
    code: "localInZone",
    fallible: true,
    specialize: ([, zone]) =>
      typeof zone === "string" && fixedOffset(zone) !== undefined ? "localAtOffset" : undefined,
    model: (_, opaque) => opaque({ describe: describeCalendar, numbers: HOURS, likely: () => ["UTC"] }),
  },
} satisfies Builtins;
