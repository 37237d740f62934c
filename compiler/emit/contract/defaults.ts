import type { ObjectShape, Shape } from "../../../runtime/shape.ts";
import { data, type Js, join, js, lines, member, propertyKey } from "../../code/js.ts";
import type { ModuleBuilder } from "../../code/module.ts";
import { definition, findTag, flatten, hasDefaults, optionsOfKind, resolve } from "../../ir/shapes.ts";
import { type Local, loadFields, localsFor, onStatePart } from "./fields.ts";
import { isOneOf } from "./scalars.ts";
import { emitValidator, type ValidatorOptions } from "./validator.ts";

/**
 * The name of a function that fills a valid value's absent defaults, at any depth. It copies only what leads to
 * one, and never changes its input. Nothing, if the shape has no defaults.
 */
export function emitDefaults(module: ModuleBuilder, shape: Shape, options: ValidatorOptions): Js | undefined {
  if (!hasDefaults(module, shape)) return undefined;
  const target = resolve(module, shape);
  const hint = shape.kind === "named" ? definition(module, shape.ref).name : shape.kind;
  const body = (): Js[] => {
    if (target.kind === "object") return fillObject(module, target, options);
    if (target.kind !== "list") return fillUnion(module, target, options);
    return [js`return ${module.runtime("fillItems")}(value, ${emitDefaults(module, target.item, options) as Js});`];
  };
  return module.define(`fill ${options.open} ${JSON.stringify(target)}`, `fill_${hint}`, (name) =>
    lines([js`function ${name}(value) {`, ...body(), js`}`]),
  );
}

function fillObject(module: ModuleBuilder, shape: ObjectShape, options: ValidatorOptions): Js[] {
  const locals = localsFor(shape.fields);
  const changing = locals.filter(({ field }) => field.default !== undefined || hasDefaults(module, field.shape));
  const filled = (local: Local): Js => (changing.includes(local) ? js`${local.name}_filled` : local.name);
  const fillField = ({ field, name }: Local): Js => {
    const fill = emitDefaults(module, field.shape, options);
    const fallback = field.default === undefined ? js`undefined` : data(field.default);
    if (!fill) return js`${name} === undefined ? ${fallback} : ${name}`;
    const absent = field.default === undefined ? fallback : js`${fill}(${fallback})`;
    return js`${name} === undefined ? ${absent} : ${options.open ? onStatePart(module, fill, name, field.shape) : js`${fill}(${name})`}`;
  };
  const hasKnownKeys = !shape.rest && !options.open;
  const isCertain = ({ field }: Local): boolean => !field.optional || field.default !== undefined;
  const entry = (local: Local): Js => js`${propertyKey(local.field.name)}: ${filled(local)}`;
  const assign = (local: Local): Js =>
    local.field.name === "__proto__"
      ? js`Object.defineProperties(copy, Object.getOwnPropertyDescriptors({ ${entry(local)} }));`
      : js`${member(js`copy`, local.field.name)} = ${filled(local)};`;
  const fillOther = shape.rest && emitDefaults(module, shape.rest, options);
  const names = data(shape.fields.map((field) => field.name));
  const others = fillOther ? [js`value = ${module.runtime("fillEntries")}(value, ${fillOther}, ${names});`] : [];
  if (changing.length === 0) return [...others, js`return value;`];
  return [
    ...others,
    ...loadFields(module, locals),
    ...changing.map((local) => js`const ${filled(local)} = ${fillField(local)};`),
    js`if (${join(
      changing.map((local) => js`${filled(local)} === ${local.name}`),
      js` && `,
    )}) return value;`,
    // The spread comes last, since V8 is twenty times slower to add a key after one.
    js`const copy = { ${join([...locals.filter(isCertain).map(entry), ...(hasKnownKeys ? [] : [js`...value`])])} };`,
    ...(hasKnownKeys ? [] : changing.filter(isCertain).map(assign)),
    ...locals
      .filter((local) => !isCertain(local))
      .map((local) => js`if (${local.name} !== undefined) ${assign(local)}`),
    js`return copy;`,
  ];
}

/** The defaults are those of the first option that the value fits, with no extra keys if there is one. */
function fillUnion(module: ModuleBuilder, union: Shape, options: ValidatorOptions): Js[] {
  const all = flatten(module, union);
  const objects = optionsOfKind(module, all, "object");
  const lists = optionsOfKind(module, all, "list");
  const fillAs = (option: Shape, test: Js, mode = options): Js => {
    const fill = emitDefaults(module, option, mode);
    return js`if (${test}) return ${fill ? js`${fill}(value)` : js`value`};`;
  };
  const isObject = js`${module.runtime("isObject")}(value)`;
  const isPlain = all.every((option) => !["any", "union"].includes(resolve(module, option).kind));
  const tagged = findTag(module, objects);
  if (isPlain && lists.length <= 1 && (objects.length <= 1 || tagged)) {
    const byTag = tagged?.cases.map(({ option, values }) =>
      fillAs(option, js`${isObject} && ${isOneOf(module, member(js`value`, tagged.tag), values)}`),
    );
    return [
      ...lists.map((option) => fillAs(option, js`Array.isArray(value)`)),
      ...(byTag ?? objects.map((option) => fillAs(option, isObject))),
      js`return value;`,
    ];
  }
  const modes = options.open ? [{ open: false }, options] : [options];
  const containers = [...new Set([...objects, ...lists])];
  return [
    ...modes.flatMap((mode) => containers.map((it) => fillAs(it, js`${emitValidator(module, it, mode)}(value)`, mode))),
    js`return value;`,
  ];
}
