import type { Scalar } from "../../../runtime/json.ts";
import type { NumberShape, StringShape } from "../../../runtime/shape.ts";
import { data, type Js, join, js } from "../../code/js.ts";
import type { ModuleBuilder } from "../../code/module.ts";
import { emitPattern } from "../../code/pattern.ts";
import { FORMATS } from "../../schema/formats.ts";

/** Past this many, a set is quicker than comparing one by one. */
const MAX_COMPARISONS = 8;

export const allOf = (tests: readonly Js[]): Js => (tests.length > 0 ? join(tests, js` && `) : js`true`);

export const anyOf = (tests: readonly Js[]): Js =>
  tests.length > 1 ? js`(${join(tests, js` || `)})` : (tests[0] ?? js`false`);

export function isOneOf(module: ModuleBuilder, value: Js, values: readonly Scalar[]): Js {
  if (values.length <= MAX_COMPARISONS) return anyOf(values.map((literal) => js`${value} === ${literal}`));
  return js`${emitSet(module, values)}.has(${value})`;
}

const emitSet = (module: ModuleBuilder, values: readonly Scalar[]): Js =>
  module.constant("members", js`/* @__PURE__ */ new Set(${data(values)})`);

export const withinBounds = (size: Js, { min, max, excludesMin, excludesMax }: Omit<NumberShape, "kind">): Js[] => [
  ...(min === undefined ? [] : [excludesMin ? js`${size} > ${min}` : js`${size} >= ${min}`]),
  ...(max === undefined ? [] : [excludesMax ? js`${size} < ${max}` : js`${size} <= ${max}`]),
];

export const numberTest = (value: Js, shape: NumberShape): Js =>
  allOf([
    shape.integer ? js`Number.isInteger(${value})` : js`Number.isFinite(${value})`,
    ...withinBounds(value, shape),
  ]);

export function emitFormat(module: ModuleBuilder, format: string): Js {
  const check = FORMATS.get(format);
  if (!check) throw new Error(`The IR uses the unknown format ${format}`);
  return module.runtime(check.name);
}

function lengthTests(module: ModuleBuilder, value: Js, { minLength = 0, maxLength }: StringShape): Js[] {
  if (maxLength === undefined && minLength <= 1) return minLength === 1 ? [js`${value}.length > 0`] : [];
  return [js`${module.runtime("hasLength")}(${value}, ${minLength}, ${maxLength ?? js`Infinity`})`];
}

export const stringTest = (module: ModuleBuilder, value: Js, shape: StringShape): Js =>
  allOf([
    js`typeof ${value} === "string"`,
    ...lengthTests(module, value, shape),
    ...(shape.format ? [js`${emitFormat(module, shape.format)}(${value})`] : []),
    ...(shape.pattern ? [js`${emitPattern(module, shape.pattern)}.test(${value})`] : []),
  ]);
