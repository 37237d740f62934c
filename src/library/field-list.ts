import { isObject } from "../../runtime/json.ts";

type Keywords = Record<string, unknown>;
type Entry = Keywords & { readonly path: string };

const TYPES: ReadonlyMap<unknown, string | undefined> = new Map([
  ["string", "string"],
  ["bytes", "string"],
  ["integer", "integer"],
  ["float", "number"],
  ["boolean", "boolean"],
  ["object", "object"],
  ["array", "array"],
  ["null", "null"],
  ["any", undefined],
]);

const CONSTRAINTS: ReadonlyMap<unknown, (value: unknown) => Keywords> = new Map<unknown, (value: unknown) => Keywords>([
  ["minimum", (minimum) => ({ minimum })],
  ["maximum", (maximum) => ({ maximum })],
  ["min_length", (length) => ({ minLength: length, minItems: length })],
  ["max_length", (length) => ({ maxLength: length, maxItems: length })],
  ["pattern", (pattern) => ({ pattern })],
  ["enum_values", (values) => ({ enum: values })],
  ["not_null", (isOn) => (isOn === false ? {} : { not: { type: "null" } })],
]);

/** Whether JSON is a StateGuard field list. `fields` is not a keyword of JSON Schema. */
export const isFieldList = (json: unknown): json is { fields: unknown; strict_mode?: unknown } =>
  isObject(json) && "fields" in json && !("$schema" in json || "properties" in json);

function lookUp<T>(table: ReadonlyMap<unknown, T>, name: unknown, what: string, path: string): T {
  if (table.has(name)) return table.get(name) as T;
  const known = [...table.keys()].join(", ");
  throw new Error(
    `Field ${JSON.stringify(path)} has the ${what} ${JSON.stringify(name)}, which is not one of ${known}`,
  );
}

function listOf(value: unknown, what: string): unknown[] {
  if (value === undefined || value === null || Array.isArray(value)) return value ?? [];
  throw new Error(`${what} must be a list`);
}

/** The fields of a list, each with its whole path. */
function entriesOf(list: unknown, prefix: string): Entry[] {
  const fields = isObject(list) ? list.fields : list;
  if (!Array.isArray(fields)) throw new Error('The "fields" of a field list must be a list');
  return fields.map((field, index) => {
    if (!isObject(field) || typeof field.path !== "string" || !field.path) {
      throw new Error(`Field ${index + 1} of the field list has no "path"`);
    }
    return { ...field, path: field.path.startsWith(prefix) ? field.path : prefix + field.path };
  });
}

// A `"default": null` is how a field without one is saved.
const isRequired = (field: Entry): boolean => field.required !== false && (field.default ?? null) === null;

function fieldSchema(field: Entry, dotted: readonly Entry[]): Keywords {
  const { path } = field;
  const inner = [...dotted, ...entriesOf(field.nested ?? [], `${path}.`)];
  const nested = inner.length > 0 ? objectSchema(inner, `${path}.`) : {};
  const type = lookUp(TYPES, field.type ?? "any", "type", path);
  const items = { type: lookUp(TYPES, field.item_type ?? "any", "item_type", path), ...nested };
  const schema: Keywords = type === "array" ? { type, items } : { type, ...nested };
  for (const constraint of listOf(field.constraints, `The constraints of ${JSON.stringify(path)}`)) {
    const { type: name, value } = isObject(constraint) ? constraint : { type: constraint, value: undefined };
    if (value === undefined && name !== "not_null")
      throw new Error(`A constraint of ${JSON.stringify(path)} has no value`);
    Object.assign(schema, lookUp(CONSTRAINTS, name, "constraint", path)(value));
  }
  const aliases = listOf(field.known_aliases, `The known_aliases of ${JSON.stringify(path)}`);
  return { ...schema, default: field.default ?? undefined, "x-aliases": aliases.length > 0 ? aliases : undefined };
}

/** A dotted path is a field of a nested object, which need not be listed itself. */
function objectSchema(fields: readonly Entry[], prefix: string): Keywords {
  const groups = new Map<string, Entry[]>();
  for (const entry of fields) {
    const [name = ""] = entry.path.slice(prefix.length).split(".");
    groups.set(name, [...(groups.get(name) ?? []), entry]);
  }
  const required: string[] = [];
  const properties = [...groups].map(([name, group]) => {
    const path = prefix + name;
    const [listed, twin] = group.filter((entry) => entry.path === path);
    if (twin) throw new Error(`Field ${JSON.stringify(path)} is listed twice`);
    const inner = group.filter((entry) => entry !== listed);
    if ((listed ? [listed] : inner).some(isRequired)) required.push(name);
    return [name, fieldSchema(listed ?? { path }, inner)];
  });
  return { type: "object", properties: Object.fromEntries(properties), required, additionalProperties: false };
}

/** StateGuard's field list as JSON Schema. */
export function fieldListToSchema(list: unknown): Keywords {
  // The round trip drops the keywords that are `undefined`.
  return JSON.parse(JSON.stringify(objectSchema(entriesOf(list, ""), "")));
}
