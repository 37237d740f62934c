import type { ParsedNode, Scalar, YAMLMap } from "yaml";
import { isObject, type Json, MAX_DEPTH, TOO_DEEP } from "../runtime/json.ts";
import { INEXACT_NUMBER, keepsDigits } from "../runtime/repair/read/strict.ts";
import yaml from "./yaml.lazy.ts";

export const isYamlPath = (path: string): boolean => /\.ya?ml$/i.test(path);

/** The parser takes about a second and 200 MB for each million characters. */
const MAX_LENGTH = 4_000_000;
/** How many characters aliases may stand for, since a few nested ones can stand for billions. */
const MAX_REPEATED = 16_000_000;

/** Bare words that YAML 1.1, which Kubernetes and PyYAML read, and YAML 1.2 take for different values. */
const AMBIGUOUS = [
  /^(?:[yYnN]|[yY]es|YES|[nN]o|NO|[oO]n|ON|[oO]ff|OFF)$/,
  /^[+-]?(?:0\d+|0o[0-7]+|0b[01_]+|\d[\d_]*(?::[0-5]?\d){1,9}(?:\.\d*)?)$/,
  /^(?:[+-]0x[\da-fA-F]+|(?=.*_)[+-]?(?:0x[\da-fA-F_]+|\d[\d_]*(?:\.[\d_]*)?))$/,
];

const JSON_TAG = /^tag:yaml\.org,2002:(?:str|int|float|bool|null|seq|map)$/;

/** One YAML document as JSON. Throws an `Error` that says why, wherever another reader might get another value. */
export function parseYaml(text: string): Json {
  if (text.length > MAX_LENGTH) throw new Error(`it has more than ${MAX_LENGTH} characters; convert it to JSON`);
  const { isAlias, isMap, isScalar, LineCounter, parseAllDocuments } = yaml();
  const lineCounter = new LineCounter();
  const refusal = (offset: number, problem: string): Error =>
    new Error(`line ${lineCounter.linePos(offset).line}: ${problem}`);
  // The library does not end a line at a lone carriage return, so a comment would hide what follows.
  const lines = text.replace(/\r\n?/g, "\n");
  // The library's own check for repeated keys, and its search for an alias's anchor, take quadratic time.
  const documents = parseAllDocuments(lines, { lineCounter, schema: "core", prettyErrors: false, uniqueKeys: false });
  const [problem] = documents.flatMap(({ errors, warnings }) => [...errors, ...warnings]);
  if (problem) throw refusal(problem.pos[0], problem.message);
  const [only, second] = documents.flatMap(({ contents }) =>
    contents && contents.range[1] > contents.range[0] ? contents : [],
  );
  if (!only) throw new Error("it holds no value");
  if (second) throw refusal(second.range[0], "a second document starts here; give one to a file");

  const anchors = new Map<string, { readonly value: Json; readonly size: number } | undefined>();
  let repeated = 0;

  function readScalar({ value, source, type, tag, range }: Scalar.Parsed): Json {
    if (type === "PLAIN" && !tag && AMBIGUOUS.some((pattern) => pattern.test(source))) {
      throw refusal(
        range[0],
        "YAML 1.1 and 1.2 read this value differently; quote it, or write true, false or a plain decimal",
      );
    }
    if (typeof value !== "number") return value as Json;
    if (!Number.isFinite(value)) throw refusal(range[0], "JSON has no infinity and no NaN");
    if (!(source.startsWith("0x") ? Number.isSafeInteger(value) : keepsDigits(source)))
      throw refusal(range[0], INEXACT_NUMBER);
    return value;
  }

  function readMap({ items, range }: YAMLMap.Parsed, depth: number): Json {
    const own = new Map<string, Json>();
    let merged: [string, Json][] | undefined;
    for (const { key, value } of items) {
      const at = key?.range[0] ?? range[0];
      if (!isScalar(key) || key.anchor) throw refusal(at, "a key must be plain text");
      const item = read(value, depth + 1);
      const isMerge = key.type === "PLAIN" && key.source === "<<";
      if (isMerge ? merged : own.has(key.source)) throw refusal(at, "an object repeats a key");
      if (!isMerge) {
        own.set(key.source, item);
        continue;
      }
      const parents: Json[] = Array.isArray(item) ? [...item].reverse() : [item];
      if (!parents.every(isObject)) throw refusal(at, "`<<` takes an object or a list of objects");
      merged = parents.flatMap((parent) => Object.entries(parent as Record<string, Json>));
      // Some readers let the later one win, and others the key that is written out.
      if (merged.some(([name]) => own.has(name))) throw refusal(at, "put `<<` before the keys that override it");
    }
    return Object.fromEntries([...(merged ?? []), ...own]);
  }

  function read(node: ParsedNode | null, depth: number): Json {
    if (!node) return null;
    const [at, end] = node.range;
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target) throw refusal(at, "an alias must come after the whole of its anchor");
      repeated += target.size;
      if (repeated > MAX_REPEATED) throw refusal(at, `aliases add more than ${MAX_REPEATED} characters`);
      return target.value;
    }
    if (node.tag && !JSON_TAG.test(node.tag)) throw refusal(at, "JSON has nothing for this tag");
    if (depth >= MAX_DEPTH && !isScalar(node)) throw refusal(at, TOO_DEEP);
    if (node.anchor) anchors.set(node.anchor, undefined);
    const before = repeated;
    const value = isScalar(node)
      ? readScalar(node)
      : isMap(node)
        ? readMap(node, depth)
        : node.items.map((item) => read(item, depth + 1));
    if (node.anchor) anchors.set(node.anchor, { value, size: end - at + repeated - before });
    return value;
  }

  return read(only, 0);
}
