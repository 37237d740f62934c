import type { Shape } from "../../runtime/shape.ts";
import type { CommandPolicy } from "../ir/commands.ts";
import { meaningOf } from "../ir/hash.ts";
import { printField } from "../ir/print.ts";
import type { Contract, Declarations, Ruleset } from "../ir/program.ts";
import { definition } from "../ir/shapes.ts";

/** A declaration in one version of a policy. */
export interface Version<Kind = Ruleset | Contract | CommandPolicy> {
  readonly declarations: Declarations;
  readonly declaration: Kind;
}

export interface Edits {
  readonly added: readonly string[];
  readonly removed: readonly string[];
  readonly changed: readonly string[];
}

/** Named parts, each with a text that differs when the part does. */
type Outline = ReadonlyMap<string, string>;

const outline = (entries: readonly (readonly [string, string])[]): Outline => {
  const parts = new Map<string, string>();
  for (const [name, meaning] of entries) parts.set(name, (parts.get(name) ?? "") + meaning);
  return parts;
};

const edits = (before: Outline, after: Outline): Edits => ({
  added: [...after.keys()].filter((name) => !before.has(name)),
  removed: [...before.keys()].filter((name) => !after.has(name)),
  changed: [...after.keys()].filter((name) => before.has(name) && before.get(name) !== after.get(name)),
});

function rulesOf({ declaration, declarations }: Version): Outline {
  const meaning = (part: object): string => meaningOf(part, declarations);
  if (declaration.kind === "contract") return new Map();
  if (declaration.kind === "ruleset") {
    return outline(
      declaration.members.map((it) => [it.kind === "rule" ? it.name : `${it.kind} ${it.name}`, meaning(it)]),
    );
  }
  const { mode, fallback, rules, programs } = declaration;
  return outline([
    ...(mode ? [["mode", mode] as const] : []),
    ...(fallback ? [["default", fallback] as const] : []),
    ...rules.map((rule) => [rule.name, meaning(rule)] as const),
    ...programs.flatMap(({ names, ...facts }) => names.map((name) => [`program ${name}`, meaning(facts)] as const)),
  ]);
}

export const ruleEdits = (before: Version, after: Version): Edits => edits(rulesOf(before), rulesOf(after));

/** The aliases, defaults and `@exact` marks that repair goes by, as `path @alias("name")` and so on. */
function repairsOf({ declaration, declarations }: Version): Outline {
  const marks: [string, string][] = [];
  const entered = new Set<string>();
  function visit(shape: Shape, path: string): void {
    if (shape.kind === "list") visit(shape.item, `${path}[]`);
    if (shape.kind === "union") for (const option of shape.options) visit(option, path);
    if (shape.kind === "named" && !entered.has(shape.ref)) {
      entered.add(shape.ref);
      visit(definition(declarations, shape.ref).shape, path);
    }
    if (shape.kind !== "object") return;
    if (shape.rest) visit(shape.rest, `${path}[]`);
    for (const field of shape.fields) {
      const at = printField(path, field.name);
      const name = at.replace(/^\./, "");
      for (const alias of field.aliases ?? []) marks.push([`${name} @alias(${JSON.stringify(alias)})`, ""]);
      if (field.exact) marks.push([`${name} @exact`, ""]);
      if (field.default !== undefined) marks.push([`${name} = ${JSON.stringify(field.default)}`, ""]);
      visit(field.shape, at);
    }
  }
  if (declaration.kind === "contract") visit({ kind: "named", ref: declaration.id }, "");
  if (declaration.kind === "ruleset" && declaration.params[0]?.shape) visit(declaration.params[0].shape, "");
  return outline(marks);
}

export const repairEdits = (before: Version, after: Version): Edits => edits(repairsOf(before), repairsOf(after));
