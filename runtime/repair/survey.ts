import type { Schema } from "../contract/types.ts";
import type { Shape } from "../shape.ts";
import { meansTheSame } from "./names/compare.ts";
import { remember } from "./names/remember.ts";
import { fold } from "./names/words.ts";

interface Survey {
  /** In such a schema `{ dryRun: true }` is valid, and yet filling in `dry_run: false` would be wrong. */
  readonly hasOpenDefaults: boolean;
  /** Whether a word spells a member of one of the schema's enums. */
  readonly isMember: (word: string) => boolean;
  /** Whether a key names a field of any object in the schema. */
  readonly namesField: (key: string) => boolean;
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
  const shapes = [schema.root, ...schema.definitions.values()].flatMap(within);
  const members = new Set(shapes.map((shape) => shape.kind === "literal" && fold(String(shape.value))));
  const fields = shapes.flatMap((shape) => (shape.kind === "object" ? shape.fields : []));
  const found: Survey = {
    hasOpenDefaults: shapes.some(
      (it) => it.kind === "object" && it.rest && it.fields.some((field) => field.default !== undefined),
    ),
    isMember: (word) => members.has(fold(word)),
    namesField: remember((key) => fields.some(({ name }) => fold(name) === fold(key) || meansTheSame(key, name))),
  };
  surveys.set(schema, found);
  return found;
}
