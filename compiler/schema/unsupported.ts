import { patternProblem } from "../regex/index.ts";
import { forAjv } from "./for-ajv.ts";
import { descendants, type Keywords, patternOf, patternsOf } from "./keywords.ts";

/** Refuses what Ajv is known to judge wrongly, and patterns that cannot be matched in linear time. */
export function refuseUnsupported(document: Keywords): void {
  for (const source of patternsOf(document)) {
    const problem = patternProblem(patternOf(source));
    if (problem) throw new Error(`the pattern ${JSON.stringify(source)} cannot be used: ${problem}`);
  }
  for (const schema of [document, ...descendants(document, document)]) {
    const byName = [
      schema.properties,
      schema.patternProperties,
      schema.dependencies,
      schema.dependentSchemas,
      schema.dependentRequired,
    ];
    if (byName.some((names) => names && Object.hasOwn(names, "__proto__"))) {
      throw new Error("a property named __proto__ is not supported");
    }
  }
  forAjv(document);
}
