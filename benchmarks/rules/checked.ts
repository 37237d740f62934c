import { isTooDeep } from "../../dist/runtime.js";
import type { Check, Fields } from "./workload.ts";

const KIND_TESTS: Readonly<Record<string, (name: string) => string>> = {
  string: (name) => `typeof ${name} === "string"`,
  number: (name) => `Number.isFinite(${name})`,
  int: (name) => `Number.isInteger(${name})`,
};

function fieldTest(name: string, kind: Fields[string], isTyped: boolean): string {
  if (typeof kind !== "string") {
    return `if (!Array.isArray(${name})) return false;
      for (let at = 0; at < ${name}.length; at++) { const item = ${name}[at]; ${objectTest("item", kind[0], isTyped)} }`;
  }
  const test = KIND_TESTS[kind.replace("?", "")]?.(name);
  return `if (${kind.endsWith("?") ? `${name} !== undefined && ` : ""}!(${test})) return false;`;
}

function objectTest(object: string, fields: Fields, isTyped: boolean): string {
  const entries = Object.entries(fields);
  const known = entries.map(([name, kind]) => (`${kind}`.endsWith("?") ? `(${name} === undefined ? 0 : 1)` : 1));
  return `if (typeof ${object} !== "object" || ${object} === null) return false;
    const { ${Object.keys(fields)} } = ${object};
    if (Object.getPrototypeOf(${object}) !== Object.prototype) return false;
    ${entries.map(([name, kind]) => fieldTest(name, kind, isTyped)).join("\n")}
    let keys = 0;
    for (const key in ${object}) keys++;
    if (keys > ${known.join(" + ")}${isTyped ? "" : " && isTooDeep(p)"}) return false;`;
}

/**
 * The hand-written rules, behind the checks that shieldlang makes, spelled out as a careful person would: a plain
 * object, each field's kind, and no other key (typed) or none that nests too deeply (untyped).
 */
export const checked = (rules: Check, fields: Fields, isTyped: boolean): Check =>
  new Function("rules", "isTooDeep", `return (p) => { ${objectTest("p", fields, isTyped)} return rules(p); };`)(
    rules,
    isTooDeep,
  );
