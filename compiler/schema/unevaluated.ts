import { compilePattern } from "../regex/index.ts";
import { type Keywords, patternOf, type Subschema, targetOf } from "./keywords.ts";

// Ajv tracks evaluated keys and items wrongly under `anyOf`, `oneOf`, `if` and `dependentSchemas`. So `unevaluated*`
// is restated here in keywords that need no tracking.

const MAX_BRANCHES = 1000;
/** Each one doubles the size of the result. */
const MAX_CONDITIONAL_PATTERNS = 4;

/** A subschema that applies to the same value, provided that the value meets all of `when`. */
interface Branch {
  readonly schema: Keywords;
  readonly when: readonly Subschema[];
}

function branchesOf(document: Keywords, root: Keywords): Branch[] {
  const branches: Branch[] = [{ schema: root, when: [] }];
  for (const { schema, when } of branches) {
    const add = (part: unknown, ...conditions: Subschema[]): void => {
      if (typeof part !== "object" || Array.isArray(part)) return;
      branches.push({ schema: part as Keywords, when: [...when, ...conditions] });
    };
    if (schema.$ref) add(targetOf(document, schema.$ref));
    for (const part of schema.allOf ?? []) add(part);
    for (const option of [...(schema.anyOf ?? []), ...(schema.oneOf ?? [])]) add(option, option);
    for (const [key, part] of [schema.dependentSchemas, schema.dependencies].flatMap((it) =>
      Object.entries(it ?? {}),
    )) {
      add(part, { type: "object", required: [key] });
    }
    const test = schema.if as Subschema | undefined;
    if (test !== undefined) {
      add(test, test);
      add(schema.then, test);
      add(schema.else, { not: test });
    }
    if (branches.length > MAX_BRANCHES)
      throw new Error(`unevaluated keywords over more than ${MAX_BRANCHES} subschemas are not supported`);
  }
  return branches;
}

/** Stands a `$ref` in for a subschema that is about to be repeated. */
type Share = (schema: Subschema) => Subschema;

/** `ifTaken` when any of the branches applies, else `otherwise`. */
function choose(branches: readonly Branch[], share: Share, ifTaken: Subschema, otherwise: Subschema): Subschema {
  if (branches.length === 0) return otherwise;
  if (branches.some(({ when }) => when.length === 0)) return ifTaken;
  // biome-ignore lint/suspicious/noThenProperty: it is a keyword of JSON Schema.
  return { if: { anyOf: branches.map(({ when }) => ({ allOf: when.map(share) })) }, then: ifTaken, else: otherwise };
}

const namesIn = ({ schema }: Branch): string[] => Object.keys(schema.properties ?? {});
const patternsIn = ({ schema }: Branch): string[] => Object.keys(schema.patternProperties ?? {});
const allowing = (keys: readonly string[]): Record<string, true> => Object.fromEntries(keys.map((key) => [key, true]));

/** A schema that means what the owner's `unevaluatedProperties` does, with `rest` as its argument. */
export function restateProperties(document: Keywords, owner: Keywords, rest: Subschema, share: Share): Subschema {
  const branches = branchesOf(document, owner);
  const names = [...new Set(branches.flatMap(namesIn))];
  const covers = (branch: Branch, name: string): boolean =>
    namesIn(branch).includes(name) || patternsIn(branch).some((source) => compilePattern(patternOf(source)).test(name));
  const named = names.map((name) =>
    choose(
      branches.filter((branch) => covers(branch, name)),
      share,
      true,
      { properties: { [name]: rest } },
    ),
  );
  const patterned = branches.filter((branch) => patternsIn(branch).length > 0);
  if (patterned.filter(({ when }) => when.length > 0).length > MAX_CONDITIONAL_PATTERNS) {
    throw new Error(
      `unevaluatedProperties over more than ${MAX_CONDITIONAL_PATTERNS} conditional patternProperties is not supported`,
    );
  }
  const unnamed = ([branch, ...others]: readonly Branch[], patterns: readonly string[]): Subschema => {
    if (!branch)
      return { properties: allowing(names), patternProperties: allowing(patterns), additionalProperties: rest };
    const ifTaken = unnamed(others, [...patterns, ...patternsIn(branch)]);
    return branch.when.length === 0 ? ifTaken : choose([branch], share, ifTaken, unnamed(others, patterns));
  };
  const coversAll = ({ schema }: Branch): boolean =>
    "additionalProperties" in schema || (schema !== owner && "unevaluatedProperties" in schema);
  return choose(branches.filter(coversAll), share, true, { allOf: [...named, unnamed(patterned, [])] });
}

/** The same for `unevaluatedItems`. */
export function restateItems(document: Keywords, owner: Keywords, rest: Subschema, share: Share): Subschema {
  const branches = branchesOf(document, owner);
  if (branches.some(({ schema }) => "contains" in schema))
    throw new Error("unevaluatedItems together with contains is not supported");
  const lengthOf = ({ schema }: Branch): number => schema.prefixItems?.length ?? 0;
  const past = (branch: Branch): Subschema => ({ prefixItems: Array(lengthOf(branch)).fill(true), items: rest });
  const byLongestTuple = branches
    .filter((branch) => lengthOf(branch) > 0)
    .sort((a, b) => lengthOf(a) - lengthOf(b))
    .reduce<Subschema>((shorter, branch) => choose([branch], share, past(branch), shorter), { items: rest });
  const coversAll = ({ schema }: Branch): boolean =>
    "items" in schema || (schema !== owner && "unevaluatedItems" in schema);
  return choose(branches.filter(coversAll), share, true, byLongestTuple);
}
