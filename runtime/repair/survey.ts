import { alternatives } from "../contract/describe.ts";
import type { Schema } from "../contract/types.ts";
import type { ObjectShape, Shape } from "../shape.ts";
import { namesTheSame } from "./names/compare.ts";
import { fold } from "./names/words.ts";
import type { Hints } from "./read/cursor.ts";
import { layoutOf } from "./read/layout.ts";

export interface Survey extends Hints {
  /** In such a schema `{ dryRun: true }` is valid, and yet filling in `dry_run: false` would be wrong. */
  readonly hasOpenDefaults: boolean;
  /** The root, if it has fields and takes other keys too. Then a wrapper or an echoed schema may be valid. */
  readonly openRoot: ObjectShape | undefined;
}

const surveys = /* @__PURE__ */ new WeakMap<Schema, Survey>();

function within(shape: Shape): Shape[] {
  if (shape.kind === "list") return within(shape.item);
  if (shape.kind === "union") return shape.options.flatMap(within);
  if (shape.kind !== "object") return [shape];
  return [shape, ...shape.fields.flatMap((field) => within(field.shape)), ...(shape.rest ? within(shape.rest) : [])];
}

/** Facts about a whole schema, worked out once. */
export function survey(schema: Schema): Survey {
  const known = surveys.get(schema);
  if (known) return known;
  const roots = alternatives(schema, schema.root);
  const shapes = [schema.root, ...schema.definitions.values()].flatMap(within);
  const members = new Set(shapes.map((shape) => shape.kind === "literal" && fold(String(shape.value))));
  const objects = shapes.filter((shape) => shape.kind === "object");
  const names = objects.flatMap(({ fields }) => fields.map(({ name }) => fold(name)));
  const found: Survey = {
    hasOpenDefaults: objects.some(({ rest, fields }) => rest && fields.some((field) => field.default !== undefined)),
    openRoot: roots.filter((it) => it.kind === "object").find(({ rest, fields }) => rest && fields.length > 0),
    isMember: (word) => members.has(fold(word)),
    isName: (name) => namesTheSame(name, schema.name),
    layout: layoutOf(schema),
    secrets: schema.secrets,
    wantsList: roots.every(({ kind }) => kind === "list"),
    fixesPlaces: new Set(names).size === names.length && !shapes.some((it) => it.kind === "any" || "rest" in it),
  };
  surveys.set(schema, found);
  return found;
}
