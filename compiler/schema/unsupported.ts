import { patternProblem } from "../regex/index.ts";
import { descendants, type Keywords, patternOf, patternsOf } from "./keywords.ts";

const uses = (schemas: Iterable<Keywords>, ...keywords: string[]): string | undefined =>
  keywords.find((keyword) => [...schemas].some((schema) => keyword in schema));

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
    const refuseWith = (keyword: string, ...others: string[]): void => {
      const other = keyword in schema && uses([schema, ...descendants(document, schema, true)], ...others);
      if (other) throw new Error(`${keyword} together with ${other} is not supported`);
    };
    refuseWith("unevaluatedItems", "contains", "anyOf", "oneOf", "if", "dependentSchemas", "dependencies");
    refuseWith("unevaluatedProperties", "if");
  }
}
