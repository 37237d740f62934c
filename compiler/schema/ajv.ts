import type { Ajv, KeywordDefinition, Options } from "ajv";
import type { Json } from "../../runtime/json.ts";
import { type Js, trustedCode, trustedName } from "../code/js.ts";
import loadAjv from "./ajv.lazy.ts";
import type { Draft } from "./drafts.ts";
import type { Keywords } from "./keywords.ts";

const OPTIONS: Options = { strict: false, strictNumbers: true, logger: false, ownProperties: true };

/** A meta-schema, for a `$ref` to one. */
export function metaSchema(draft: Draft | undefined): unknown {
  if (draft === "2019-09" || draft === "2020-12")
    throw new Error(`a $ref to the ${draft} meta-schema is not supported`);
  return draft && draft !== "unnamed" ? loadAjv().metaSchemas[draft] : undefined;
}

let checker: ReturnType<Ajv["getSchema"]>;

/** Checks a normalized schema against the 2020-12 meta-schema. */
export function requireWellFormed(schema: Keywords): void {
  if (!checker) {
    const ajv = new (loadAjv().Ajv2020)({ ...OPTIONS, validateSchema: false, code: { optimize: false } });
    checker = ajv.getSchema(ajv.defaultMeta() as string);
  }
  const [error] = (!checker?.(schema) && checker?.errors) || [];
  if (!error) return;
  const allowed = error.params.allowedValues ? ` (${error.params.allowedValues.join(", ")})` : "";
  throw new Error(`it is not valid JSON Schema: ${JSON.stringify(error.instancePath)} ${error.message}${allowed}`);
}

/** A keyword that our own code checks. */
export interface Replacement {
  readonly type?: "string" | "number" | "array";
  /** The name of a function that says whether a value meets the keyword's argument. */
  readonly test: (argument: never) => Js;
  readonly problem: (argument: never) => string;
}

interface Standalone {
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
