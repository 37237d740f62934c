import { patternText } from "../../runtime/contract/describe.ts";
import { fits } from "../../runtime/contract/violations.ts";
import { isObject } from "../../runtime/json.ts";
import type { Field } from "../../runtime/shape.ts";
import type { Matcher } from "../../runtime/values/re2.ts";
import { declarationsOf, nesting, reachable } from "../ir/shapes.ts";
import { compilePattern } from "../regex/index.ts";
import { FORMATS } from "./formats.ts";
import type { Lowered } from "./lower.ts";

type EditableField = { -readonly [Key in keyof Field]: Field[Key] };

const holdsObject = (value: unknown): boolean => (Array.isArray(value) ? value.some(holdsObject) : isObject(value));

/**
 * JSON Schema lets a default be anything, such as `null` for a string, but rules trust a default as they do a valid
 * value. This removes, in place, those that do not fit their field or that could need filling without end.
 */
export function settleDefaults(lowered: Lowered): Lowered {
  const { shape: root, definitions } = lowered;
  const types = declarationsOf(definitions);
  const shapes = reachable(types, root);
  const matchers = new Map<string, Matcher>([...FORMATS].map(([name, { test }]) => [name, { test }]));
  for (const shape of shapes) {
    if (shape.kind === "string" && shape.pattern)
      matchers.set(patternText(shape.pattern), compilePattern(shape.pattern));
  }
  const schema = {
    name: "",
    root,
    definitions: new Map(definitions.map((it) => [it.id, it.shape])),
    matchers,
    is: () => true,
  };
  const fields: EditableField[] = shapes.flatMap((it) => (it.kind === "object" ? it.fields : []));
  const isUnsound = ({ default: value, shape }: Field): boolean =>
    value !== undefined && (!fits(schema, value, shape) || (holdsObject(value) && nesting(types, shape) === Infinity));
  // One default may have fitted only because of another.
  for (let unsound = fields.filter(isUnsound); unsound.length > 0; unsound = fields.filter(isUnsound)) {
    for (const field of unsound) delete field.default;
  }
  for (const field of fields) if (field.default !== undefined) delete field.optional;
  return lowered;
}
