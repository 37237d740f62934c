import { Fault } from "../../runtime/fault.ts";
import * as runtime from "../../runtime/values/index.ts";
import { BOOL, NUMBER, STRING } from "../shapes.ts";
import type { Query } from "../symbolic/smt/query.ts";
import { and, implies, not, type Term } from "../symbolic/smt/term.ts";
import type { Value } from "../symbolic/value.ts";
import { type Builtins, optional, type TextFormat, text } from "./entry.ts";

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
  accepts: (it) => !(runtime.time(it) instanceof Fault),
};

const instantsNear = (numbers: readonly number[]): number[] =>
  [0, ...numbers].filter((x) => Math.abs(x) < 1e14).flatMap((x) => [x, x - 1000, x + 1000]);

/** The built-ins that read a text in some notation. */
export const FORMATS = {
  time: {
    form: "function",
    params: [text("text", INSTANT)],
    result: NUMBER,
    doc: "An ISO 8601 date or time in milliseconds since 1970; UTC if it has no zone.",
    code: "time",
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
    code: "host",
    fallible: true,
    model: (_, opaque) =>
      opaque({ likely: (texts) => [...texts, "a", "b"].flatMap((host) => [`https://${host}`, `https://a${host}`]) }),
  },
} satisfies Builtins;
