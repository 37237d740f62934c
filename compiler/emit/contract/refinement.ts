import { describeRange } from "../../../runtime/contract/describe.ts";
import { quoted } from "../../../runtime/contract/path.ts";
import type { Json } from "../../../runtime/json.ts";
import { data, type Js, join, js, lines } from "../../code/js.ts";
import type { ModuleBuilder } from "../../code/module.ts";
import { emitPattern } from "../../code/pattern.ts";
import type { NamedType } from "../../ir/shapes.ts";
import { type Replacement, standaloneCode } from "../../schema/ajv.ts";
import { forAjv } from "../../schema/for-ajv.ts";
import { descendants, type Keywords, patternOf, patternsOf } from "../../schema/keywords.ts";
import { isExact } from "../../schema/lower.ts";
import { normalize } from "../../schema/normalize.ts";
import { emitFormat } from "./scalars.ts";

const MAX_LISTED = 30;

/** The keywords that Ajv checks inexactly, in more than linear time, or with helpers from its own package. */
function replacements(module: ModuleBuilder): Record<string, Replacement> {
  const test = (body: Js): Js => module.constant("test", js`(value) => ${body}`);
  const isAmong = (values: readonly Json[]): Js =>
    module.constant("test", js`/* @__PURE__ */ ${module.runtime("isAmong")}(${data(values)})`);
  const length = (min: number, max: number | Js): Js => test(js`${module.runtime("hasLength")}(value, ${min}, ${max})`);
  return {
    const: { test: (value: Json) => isAmong([value]), problem: (value: Json) => `must be ${quoted(value)}` },
    enum: {
      test: isAmong,
      problem: (values: Json[]) =>
        `must be one of ${values
          .slice(0, MAX_LISTED)
          .map((it) => quoted(it))
          .join(", ")}`,
    },
    multipleOf: {
      type: "number",
      test: (step: number) => test(js`${module.runtime("isMultipleOf")}(value, ${step})`),
      problem: (step: number) => `must be a multiple of ${step}`,
    },
    minLength: {
      type: "string",
      test: (min: number) => length(min, js`Infinity`),
      problem: (min: number) => `must have a length of ${describeRange(min)}`,
    },
    maxLength: {
      type: "string",
      test: (max: number) => length(0, max),
      problem: (max: number) => `must have a length of ${describeRange(undefined, max)}`,
    },
    format: {
      type: "string",
      test: (format: string) => emitFormat(module, format),
      problem: (format: string) => `must be a valid ${format}`,
    },
    uniqueItems: {
      type: "array",
      test: (isUnique: boolean) => (isUnique ? module.runtime("isDistinct") : test(js`true`)),
      problem: () => "must not hold the same item twice",
    },
    unknownKey: { test: () => module.runtime("ignoresExtraKeys"), problem: () => "is not a known field" },
  };
}

function writeRefinement(module: ModuleBuilder, document: Keywords, name: Js): Js {
  const { code, validators } = standaloneCode(forAjv(document), replacements(module));
  const patterns = patternsOf(document).map((source) => js`[${source}, ${emitPattern(module, patternOf(source))}]`);
  const isRecursive = Object.values(document.$defs ?? {}).some(
    (it) => typeof it === "object" && descendants(document, it).has(it),
  );
  const names = [document, ...descendants(document, document)].flatMap((it) => [
    ...Object.keys(it.properties ?? {}),
    ...(it.required ?? []),
  ]);
  return lines([
    js`const ${name} = /* @__PURE__ */ ${module.runtime("refineWithAjv")}((module) => {`,
    ...(patterns.length > 0 ? [js`const patternFor = (source) => new Map([${join(patterns)}]).get(source);`] : []),
    ...(isRecursive ? validators.map((it) => js`${it} = ${module.runtime("withoutRetries")}(${it});`) : []),
    code,
    js`}, ${data({ isRecursive, names: [...new Set(names)] })});`,
  ]);
}

const inexactDocuments = new WeakMap<NamedType, Keywords | undefined>();

/** The name of an imported contract's `Refinement`, unless its shape already says all that its schema does. */
export function emitRefinement(module: ModuleBuilder, target: NamedType): Js | undefined {
  if (target.schema === undefined) return undefined;
  if (!inexactDocuments.has(target)) {
    const document = normalize(target.schema, { trusted: true });
    inexactDocuments.set(target, isExact(document) ? undefined : document);
  }
  const document = inexactDocuments.get(target);
  if (!document) return undefined;
  return module.define(`refinement ${target.id}`, `refine_${target.name}`, (name) =>
    writeRefinement(module, document, name),
  );
}
