import { patternText } from "../../../runtime/contract/describe.ts";
import type { Shape } from "../../../runtime/shape.ts";
import { data, type Js, join, js, lines } from "../../code/js.ts";
import type { ModuleBuilder } from "../../code/module.ts";
import { emitPattern } from "../../code/pattern.ts";
import { policyHash } from "../../ir/hash.ts";
import type { Contract } from "../../ir/program.ts";
import { definition, flatten, optionsOfKind, reachable } from "../../ir/shapes.ts";
import { toJsonSchema } from "../../schema/export.ts";
import { forTarget, TARGETS } from "../../schema/targets.ts";
import { emitDefaults } from "./defaults.ts";
import { emitRefinement } from "./refinement.ts";
import { emitFormat } from "./scalars.ts";
import { emitValidator } from "./validator.ts";

export { emitDefaults, emitValidator };

type Entry = readonly [key: string, value: Js];

const mapProperty = (name: Js, entries: readonly Entry[]): Js[] => [
  js`${name}: /* @__PURE__ */ new Map([`,
  ...[...new Map(entries)].map(([key, value]) => js`[${key}, ${value}],`),
  js`]),`,
];

/** Doc comments are of no use at run time. */
function withoutDocs(shape: Shape): Shape {
  if (shape.kind === "list") return { ...shape, item: withoutDocs(shape.item) };
  if (shape.kind === "union") return { ...shape, options: shape.options.map(withoutDocs) };
  if (shape.kind !== "object") return shape;
  const fields = shape.fields.map((field) => ({ ...field, shape: withoutDocs(field.shape), doc: undefined }));
  return { ...shape, fields, rest: shape.rest && withoutDocs(shape.rest) };
}

const shapeData = (shape: Shape): Js => data(withoutDocs(shape));

function matchersOf(module: ModuleBuilder, shape: Shape): Entry[] {
  if (shape.kind === "object") return shape.patterned?.flatMap(({ key }) => matchersOf(module, key)) ?? [];
  if (shape.kind !== "string") return [];
  const entries: Entry[] = [];
  if (shape.pattern) entries.push([patternText(shape.pattern), emitPattern(module, shape.pattern)]);
  if (shape.format) entries.push([shape.format, js`{ test: ${emitFormat(module, shape.format)} }`]);
  return entries;
}

const hasObjectUnion = (module: ModuleBuilder, shapes: readonly Shape[]): boolean =>
  shapes.some((it) => it.kind === "union" && optionsOfKind(module, flatten(module, it), "object").length > 1);

/** Whether a value of the shape may hold parts that its validator does not walk. */
export const isUnbounded = (module: ModuleBuilder, shape: Shape): boolean =>
  reachable(module, shape).some(({ kind }) => kind === "any");

export const secretNames = (module: ModuleBuilder, shape: Shape): string[] =>
  reachable(module, shape).flatMap((it) =>
    it.kind === "object" ? it.fields.filter(({ secret }) => secret).map(({ name }) => name) : [],
  );

/** The name of a `Schema` constant: what `violations` and repair need to know of a shape. */
export function emitSchema(module: ModuleBuilder, shape: Shape, name: string): Js {
  return module.define(`schema ${JSON.stringify([name, shape])}`, `${name}_schema`, (constant) => {
    const shapes = reachable(module, shape);
    const targets = [...new Set(shapes.flatMap((it) => (it.kind === "named" ? [definition(module, it.ref)] : [])))];
    const matchers = shapes.flatMap((it) => matchersOf(module, it));
    const refinements = targets.flatMap((target): Entry[] => {
      const refinement = emitRefinement(module, target);
      return refinement ? [[target.id, refinement]] : [];
    });
    const secrets = secretNames(module, shape);
    const fill = emitDefaults(module, shape, { open: false });
    return lines([
      js`const ${constant} = {`,
      js`name: ${name},`,
      js`root: ${shapeData(shape)},`,
      ...mapProperty(
        js`definitions`,
        targets.map((target) => [target.id, module.constant(`${target.name}_shape`, shapeData(target.shape))]),
      ),
      js`is(value) {`,
      js`try {`,
      js`return ${emitValidator(module, shape, { open: false })}(value);`,
      js`} catch {`,
      js`return false;`,
      js`}`,
      js`},`,
      ...(hasObjectUnion(module, shapes) ? [js`closestOption: ${module.runtime("closestOption")},`] : []),
      ...(isUnbounded(module, shape) ? [js`unbounded: true,`] : []),
      ...(secrets.length > 0 ? [js`secrets: ${data(secrets)},`] : []),
      ...(fill ? [js`fill: ${fill},`] : []),
      ...(matchers.length > 0 ? mapProperty(js`matchers`, matchers) : []),
      ...(refinements.length > 0 ? mapProperty(js`refinements`, refinements) : []),
      js`};`,
    ]);
  });
}

/** A function of Standard Schema's target. Most schemas are the same for all. */
function emitJsonSchema(module: ModuleBuilder, declaration: Contract): Js {
  const schema = toJsonSchema(module, declaration);
  const others = TARGETS.flatMap((target) => {
    const converted = forTarget(schema, target);
    return converted === schema ? [] : [js`target === ${target} ? ${data(converted)} : `];
  });
  return js`(target) => (${join(others, js``)}${data(schema)})`;
}

/** The name of the `Contract` object that a module exports. */
export function emitContract(module: ModuleBuilder, declaration: Contract): Js {
  const { id, name } = declaration;
  return module.define(`contract ${id}`, name, (constant) =>
    lines([
      js`const ${constant} = /* @__PURE__ */ ${module.runtime("createContract")}({`,
      js`schema: ${emitSchema(module, { kind: "named", ref: id }, name)},`,
      js`policyHash: ${policyHash(module, id)},`,
      js`jsonSchema: ${emitJsonSchema(module, declaration)},`,
      js`repair: ${module.runtime(module.options.repair ? "repairValue" : "acceptValid")},`,
      ...(module.options.repair ? [js`Preview: ${module.runtime("Preview")},`] : []),
      js`});`,
    ]),
  );
}
