import type { Ajv, KeywordDefinition, Options } from "ajv";
import type { Json } from "../../runtime/json.ts";
import { type Js, trustedCode, trustedName } from "../code/js.ts";
import loadAjv from "./ajv.lazy.ts";
import type { Keywords, Subschema } from "./keywords.ts";

export type Draft = "7" | "2020-12";

const DRAFTS: ReadonlyMap<string, Draft> = new Map([
  ["json-schema.org/draft-07/schema", "7"],
  ["json-schema.org/draft/2020-12/schema", "2020-12"],
]);

const OPTIONS: Options = { strict: false, strictNumbers: true, logger: false, ownProperties: true };

const draftAt = (address: string): Draft | undefined => DRAFTS.get(address.replace(/^https?:\/\/|#$/g, ""));

export function draftOf(schema: Subschema): Draft | undefined {
  const { $schema } = schema as Keywords;
  const draft = $schema === undefined ? undefined : draftAt(String($schema));
  if ($schema === undefined || draft) return draft;
  throw new Error(`$schema is ${JSON.stringify($schema)}, but only draft 7 and 2020-12 are supported`);
}

const checkers: Partial<Record<Draft, ReturnType<Ajv["compile"]>>> = {};

function checkerOf(draft: Draft): ReturnType<Ajv["compile"]> {
  if (!checkers[draft]) {
    const { Ajv, Ajv2020 } = loadAjv();
    const ajv = new (draft === "7" ? Ajv : Ajv2020)({ ...OPTIONS, validateSchema: false, code: { optimize: false } });
    checkers[draft] = ajv.getSchema(ajv.defaultMeta() as string) as ReturnType<Ajv["compile"]>;
  }
  return checkers[draft];
}

export function metaSchema(address: string): unknown {
  const draft = draftAt(address);
  if (draft === "2020-12") throw new Error("the 2020-12 meta-schema uses $dynamicRef, which is not supported");
  return draft && checkerOf(draft).schema;
}

export function requireWellFormed(schema: Subschema, draft: Draft): void {
  const check = checkerOf(draft);
  const [error] = (!check(schema) && check.errors) || [];
  if (!error) return;
  const allowed = error.params.allowedValues ? ` (${error.params.allowedValues.join(", ")})` : "";
  throw new Error(
    `it is not valid in draft ${draft}: ${JSON.stringify(error.instancePath)} ${error.message}${allowed}`,
  );
}

/** A keyword that our own code checks. */
export interface Replacement {
  readonly type?: "string" | "number" | "array";
  /** The name of a function that says whether a value meets the keyword's argument. */
  readonly test: (argument: never) => Js;
  readonly problem: (argument: never) => string;
}

export interface Standalone {
  /** Statements that set `module.exports` to the validator. They call `patternFor(source)`. */
  readonly code: Js;
  /** The functions that it declares. */
  readonly validators: readonly Js[];
}

export function standaloneCode(document: Keywords, replacements: Readonly<Record<string, Replacement>>): Standalone {
  const { _, Ajv2020, Name, standalone } = loadAjv();
  const validators: Js[] = [];
  // Ajv only needs a pattern to be told apart from the others here.
  const regExp = Object.assign((source: string) => ({ test: () => true, toString: () => source }), {
    code: "patternFor",
  });
  const process = (code: string, compiled?: { validateName?: unknown }): string => {
    validators.push(trustedName(String(compiled?.validateName)));
    return code;
  };
  const code = { source: true, lines: true, regExp, process };
  const ajv = new Ajv2020({ ...OPTIONS, meta: false, validateSchema: false, inlineRefs: false, code });
  // `forAjv` leaves no keyword that needs this tracking, which Ajv2020 turns on whatever it is told.
  ajv.opts.unevaluated = false;
  for (const [keyword, { type, test, problem }] of Object.entries(replacements)) {
    ajv.removeKeyword(keyword).addKeyword({
      keyword,
      ...(type && { type }),
      error: { message: ({ schema }) => problem(schema as never) },
      code: (context) => context.pass(_`${new Name(String(test(context.schema as never)))}(${context.data})`),
    } satisfies KeywordDefinition);
  }
  return { code: trustedCode(standalone.default(ajv, ajv.compile(document as Record<string, Json>))), validators };
}
