import { pointerSteps } from "../../runtime/contract/path.ts";
import { isObject, MAX_DEPTH, own } from "../../runtime/json.ts";
import { metaSchema } from "./ajv.ts";
import { type Draft, draftAt, draftOf, idOf, isBefore2019 } from "./drafts.ts";
import { type Keywords, type Subschema, subschemas } from "./keywords.ts";

/** A subschema with what is needed to read it: the address around it, and its document's draft. */
export interface Located {
  readonly schema: Subschema;
  readonly base: string;
  readonly draft: Draft;
}

/** Stands for the address of a schema that has no `$id`. */
const UNNAMED = "schema:///";

function absolute(reference: string, base: string): { address: string; fragment: string } {
  const [path = "", fragment = ""] = reference.split("#");
  if (path && !URL.canParse(path, base)) throw new Error(`${JSON.stringify(reference)} is not a valid reference`);
  return { address: path ? new URL(path, base).href : base, fragment: decodeURIComponent(fragment) };
}

/** The address that references inside the subschema are relative to. */
export function baseInside({ schema, base, draft }: Located): string {
  const id = idOf(schema, draft);
  const isIgnored = id === undefined || (isBefore2019(draft) && (schema as Keywords).$ref !== undefined);
  return isIgnored ? base : absolute(id, base).address;
}

/** Finds what a `$ref` means, among the documents that it was given. It fetches nothing. */
export class References {
  readonly #known = new Map<string, Located>();
  readonly #unread: Map<string, unknown>;

  constructor(schemas: Readonly<Record<string, unknown>>) {
    this.#unread = new Map(Object.entries(schemas).map(([url, schema]) => [absolute(url, UNNAMED).address, schema]));
  }

  read(document: unknown, address = UNNAMED, fallback: Draft = "unnamed"): Located {
    if (typeof document !== "boolean" && !isObject(document)) {
      throw new Error("a JSON Schema is an object, true or false");
    }
    const located = { schema: document, base: address, draft: draftOf(document) ?? fallback };
    this.#index(located, 0);
    this.#known.set(`${address}#`, located);
    return located;
  }

  #index(located: Located, depth: number): void {
    if (depth > MAX_DEPTH) throw new Error(`it nests more than ${MAX_DEPTH} deep`);
    const { $anchor, $dynamicAnchor } = located.schema as Keywords;
    const base = baseInside(located);
    const anchors = [$anchor, $dynamicAnchor, idOf(located.schema, located.draft)?.split("#")[1]];
    if (base !== located.base) this.#known.set(`${base}#`, located);
    for (const anchor of anchors) if (anchor) this.#known.set(`${base}#${anchor}`, located);
    for (const schema of subschemas(located.schema)) this.#index({ ...located, schema, base }, depth + 1);
  }

  resolve(reference: string, from: Located): Located {
    const { address, fragment } = absolute(reference, baseInside(from));
    if (!this.#known.has(`${address}#`)) {
      const document = this.#unread.get(address) ?? metaSchema(draftAt(address));
      if (document === undefined) {
        throw new Error(`$ref ${JSON.stringify(reference)} is in another document, and none is ever fetched`);
      }
      this.read(document, address, from.draft);
    }
    const resource = this.#known.get(`${address}#`) as Located;
    const target =
      fragment === "" || fragment.startsWith("/")
        ? follow(resource, fragment)
        : this.#known.get(`${baseInside(resource)}#${fragment}`);
    if (!target) throw new Error(`$ref ${JSON.stringify(reference)} leads to no schema`);
    return target;
  }
}

function follow(resource: Located, pointer: string): Located | undefined {
  let located = resource;
  for (const step of pointerSteps(pointer)) {
    const schema = own(located.schema as object, step) as Subschema | null | undefined;
    if (schema === undefined || schema === null) return undefined;
    located = { schema, base: baseInside(located), draft: located.draft };
  }
  return typeof located.schema === "boolean" || isObject(located.schema) ? located : undefined;
}
