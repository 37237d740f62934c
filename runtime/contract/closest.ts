import { isObject, own } from "../json.ts";
import type { Field, ObjectShape, Shape } from "../shape.ts";
import { alternatives, resolveShape } from "./describe.ts";
import type { Schema } from "./types.ts";

/** The shape that best explains why an object fits no option: the one that its tag, or most of its keys, point to. */
export function closestOption(
  schema: Schema,
  value: unknown,
  options: readonly Shape[],
  fits: (value: unknown, shape: Shape) => boolean,
): Shape | undefined {
  if (!isObject(value)) return undefined;
  const objectsOf = (option: Shape): ObjectShape[] => alternatives(schema, option).filter((it) => it.kind === "object");
  const tagsOf = ({ fields }: ObjectShape): Field[] =>
    fields.filter((field) => !field.optional && resolveShape(schema, field.shape).kind === "literal");
  const objects = options.flatMap(objectsOf);
  for (const { name } of objects[0] ? tagsOf(objects[0]) : []) {
    const tags = objects.flatMap((object) => tagsOf(object).find((tag) => tag.name === name)?.shape ?? []);
    const anyTag: Shape = { kind: "union", options: tags };
    // With an unknown tag, there is nothing to say of the other fields.
    if (tags.length === objects.length && !fits(own(value, name), anyTag)) {
      return { kind: "object", fields: [{ name, shape: anyTag }], rest: { kind: "any" } };
    }
  }
  const likeness = (object: ObjectShape): number =>
    tagsOf(object).every((tag) => fits(own(value, tag.name), tag.shape))
      ? object.fields.filter((field) => Object.hasOwn(value, field.name)).length
      : -1;
  const scores = options.map((option) => Math.max(...objectsOf(option).map(likeness)));
  return options[scores.indexOf(Math.max(...scores))];
}
