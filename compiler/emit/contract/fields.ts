import type { Field, Shape } from "../../../runtime/shape.ts";
import { identifier, type Js, join, js, member } from "../../code/js.ts";
import type { ModuleBuilder } from "../../code/module.ts";
import { resolve } from "../../ir/shapes.ts";

export interface Local {
  readonly field: Field;
  readonly name: Js;
}

/** The `$` keeps a local from hiding a top-level name. */
export const localsFor = (fields: readonly Field[]): Local[] =>
  fields.map((field, index) => ({ field, name: js`$${identifier(field.name, index)}` }));

/**
 * Statements that load the own fields of `value`. A plain object can inherit only from `Object.prototype`, and an
 * engine that has seen the loads folds that test away, where `Object.hasOwn` would cost a call for each field.
 */
export function loadFields(module: ModuleBuilder, locals: readonly Local[], ifUnusual: readonly Js[] = []): Js[] {
  const isInherited = ({ field }: Local): boolean => field.name in Object.prototype;
  const plain = locals.filter((local) => !isInherited(local));
  const readOwn = ({ field }: Local): Js => js`${module.runtime("own")}(value, ${field.name})`;
  const doubts = [
    js`(${module.runtime("readsProto")} ? value.__proto__ : Object.getPrototypeOf(value)) !== Object.prototype`,
    js`value.toJSON !== undefined`,
    ...plain.map(({ field }) => js`${field.name} in Object.prototype`),
  ];
  return [
    ...plain.map(({ field, name }) => js`let ${name} = ${member(js`value`, field.name)};`),
    js`if (${module.options.sealed ? js`value.__proto__ !== Object.prototype` : join(doubts, js` || `)}) {`,
    ...ifUnusual,
    ...plain.map((local) => js`${local.name} = ${readOwn(local)};`),
    js`}`,
    ...locals.filter(isInherited).map((local) => js`const ${local.name} = ${readOwn(local)};`),
  ];
}

/** A call of `work` on a part of a state. Its lists and maps may be anchored, and be in the next state too. */
export function onStatePart(module: ModuleBuilder, work: Js, value: Js, shape: Shape): Js {
  const target = resolve(module, shape);
  if (target.kind !== "list" && !(target.kind === "object" && target.rest)) return js`${work}(${value})`;
  return js`(${module.runtime("isLargePart")}(${value}) ? ${module.runtime("oncePerPart")}(${work}, ${value}) : ${work}(${value}))`;
}
