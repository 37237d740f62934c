import type { Json, Scalar } from "../../runtime/json.ts";
import type { ObjectShape, Shape } from "../../runtime/shape.ts";
import { mayBeOmitted } from "../shapes.ts";
import type { Declaration } from "./program.ts";

/** What a `named` shape refers to: a contract, a type, or a definition in an imported schema. */
export interface NamedType {
  readonly id: string;
  readonly name: string;
  readonly shape: Shape;
  readonly doc?: string;
  readonly schema?: Json;
}

export interface Declarations {
  declaration(id: string): Declaration | NamedType | undefined;
}

export function definition(module: Declarations, ref: string): NamedType {
  const declaration = module.declaration(ref);
  if (declaration && "shape" in declaration) return declaration;
  throw new Error(`The IR uses ${ref} as a type, which it is not`);
}

export function declarationsOf(list: readonly (Declaration | NamedType)[]): Declarations {
  const byId = new Map(list.map((declaration) => [declaration.id, declaration]));
  return { declaration: (id) => byId.get(id) };
}

function children(module: Declarations, shape: Shape): readonly Shape[] {
  if (shape.kind === "named") return [definition(module, shape.ref).shape];
  if (shape.kind === "union") return shape.options;
  if (shape.kind === "list") return [shape.item];
  if (shape.kind !== "object") return [];
  return [...shape.fields.map((field) => field.shape), ...(shape.rest ? [shape.rest] : [])];
}

/** The shape and every shape inside it, through names. */
export function reachable(module: Declarations, shape: Shape): Shape[] {
  const found = new Set([shape]);
  for (const parent of found) for (const child of children(module, parent)) found.add(child);
  return [...found];
}

export const hasDefaults = (module: Declarations, shape: Shape): boolean =>
  reachable(module, shape).some((it) => it.kind === "object" && it.fields.some((field) => field.default !== undefined));

/** How deeply the shape's lists and objects can nest: `Infinity` if it is recursive. */
export function nesting(module: Declarations, shape: Shape, known = new Map<Shape, number>()): number {
  let depth = known.get(shape);
  if (depth === undefined) {
    known.set(shape, Infinity);
    const below = children(module, shape).reduce((most, child) => Math.max(most, nesting(module, child, known)), 0);
    depth = below + (shape.kind === "list" || shape.kind === "object" ? 1 : 0);
    known.set(shape, depth);
  }
  return depth;
}

export function resolve(module: Declarations, shape: Shape): Shape {
  return shape.kind === "named" ? resolve(module, definition(module, shape.ref).shape) : shape;
}

/** A union's options with the unions inside it opened. Other names stay, as do imported contracts. */
export function flatten(module: Declarations, shape: Shape): Shape[] {
  if (shape.kind === "union") return [...new Set(shape.options.flatMap((option) => flatten(module, option)))];
  if (shape.kind !== "named") return [shape];
  const target = definition(module, shape.ref);
  return target.schema !== undefined || target.shape.kind === "object" ? [shape] : flatten(module, target.shape);
}

/** All the values of a shape that is made of literals alone. */
export function literals(module: Declarations, shape: Shape): Scalar[] | undefined {
  const options = flatten(module, shape);
  const values = options.flatMap((it): Scalar[] =>
    it.kind === "literal" ? [it.value] : it.kind === "null" ? [null] : [],
  );
  return values.length === options.length ? values : undefined;
}

export interface Tagged {
  readonly tag: string;
  readonly cases: readonly { readonly values: readonly Scalar[]; readonly option: Shape }[];
}

/** Finds a required field whose literal value tells two or more object shapes apart. */
export function findTag(module: Declarations, options: readonly Shape[]): Tagged | undefined {
  const objects = options.map((option) => resolve(module, option));
  if (objects.length < 2 || !objects.every((it): it is ObjectShape => it.kind === "object")) return undefined;
  for (const { name: tag } of objects[0]?.fields ?? []) {
    const cases = options.map((option, index) => {
      const field = objects[index]?.fields.find((it) => it.name === tag && !mayBeOmitted(it));
      return { option, values: (field && literals(module, field.shape)) ?? [] };
    });
    const all = cases.flatMap(({ values }) => values);
    if (cases.every(({ values }) => values.length > 0) && new Set(all).size === all.length) return { tag, cases };
  }
  return undefined;
}

/** The options that could be a value of this kind. */
export function optionsOfKind(module: Declarations, options: readonly Shape[], kind: "list" | "object"): Shape[] {
  return options.filter((option) => [kind, "union"].includes(resolve(module, option).kind));
}

/** Whether a union has to try more than one option on the same list or object. */
export function backtracks(module: Declarations, shape: Shape): boolean {
  if (shape.kind !== "union") return false;
  const options = flatten(module, shape);
  const objects = optionsOfKind(module, options, "object");
  return optionsOfKind(module, options, "list").length > 1 || (objects.length > 1 && !findTag(module, objects));
}
