import type * as Syntax from "../../grammar/syntax.ts";
import type { Json } from "../../runtime/json.ts";
import type { Field, ListShape, NumberShape, Pattern, Shape, StringShape } from "../../runtime/shape.ts";
import {
  annotationArguments,
  annotationConflict,
  annotationMisfit,
  unknownAnnotation,
  unknownFormat,
} from "../diagnostics/declarations.ts";
import { describeKinds } from "../diagnostics/wording.ts";
import { FORMAT_NAMES } from "../schema/index.ts";
import { unionOf } from "../shapes.ts";
import { constantPattern } from "./comparisons.ts";
import { constantValue } from "./constants.ts";
import type { Scope } from "./scope.ts";
import { describe } from "./scope.ts";

export type Annotated = Pick<Field, "shape" | "aliases" | "exact" | "secret">;

type Constrained = NumberShape | StringShape | ListShape;
type Constraints = Omit<NumberShape, "kind"> & Omit<StringShape, "kind">;

interface AnnotationInfo {
  /** The kinds of type that it constrains; absent if it is about the field itself. */
  readonly fits?: readonly Constrained["kind"][];
  readonly example: string;
  readonly doc: string;
}

export const ANNOTATIONS = {
  min: { fits: ["number"], example: "@min(0)", doc: "The smallest number allowed." },
  max: { fits: ["number"], example: "@max(100)", doc: "The largest number allowed." },
  range: { fits: ["number"], example: "@range(0, 5)", doc: "The smallest and the largest number allowed." },
  length: {
    fits: ["string", "list"],
    example: "@length(1, 80)",
    doc: "The fewest and the most code points or items; one number is an exact length.",
  },
  pattern: { fits: ["string"], example: "@pattern(/^[A-Z]+$/)", doc: "A pattern that must occur in the string." },
  format: { fits: ["string"], example: '@format("email")', doc: "A named format that the string must have." },
  alias: { example: '@alias("other_name")', doc: "Other keys that repair reads as this field." },
  exact: { example: "@exact", doc: "The field is never repaired." },
  secret: { example: "@secret", doc: "No message prints the field's value." },
} as const satisfies Record<string, AnnotationInfo>;

type AnnotationName = keyof typeof ANNOTATIONS;
type Meaning = Constraints & Omit<Annotated, "shape">;

export function annotate(base: Shape, nodes: readonly Syntax.Annotation[], onField: boolean, scope: Scope): Annotated {
  let annotated: Annotated = { shape: base };
  for (const node of nodes) {
    if (!Object.hasOwn(ANNOTATIONS, node.name.text)) {
      scope.report(unknownAnnotation(node.name, Object.keys(ANNOTATIONS)));
      continue;
    }
    const name = node.name.text as AnnotationName;
    const { fits, example }: AnnotationInfo = ANNOTATIONS[name];
    const patterns = node.args.map((arg) => constantPattern(arg, scope));
    const values = node.args.map((arg, at) => (patterns[at] ? null : constantValue(arg, scope)));
    if (!values.every((value) => value !== undefined)) continue;
    const meaning = meaningOf(name, node, values, patterns[0], scope);
    if (!meaning) {
      scope.report(annotationArguments(node.span, example));
    } else if (fits) {
      annotated = { ...annotated, shape: constrain(annotated.shape, fits, meaning, node, scope) };
    } else if (onField) {
      const aliases = [...(annotated.aliases ?? []), ...(meaning.aliases ?? [])];
      annotated = { ...annotated, ...meaning, ...(aliases.length > 0 ? { aliases } : {}) };
    } else {
      scope.report(annotationMisfit(node.name, "a field", "a type"));
    }
  }
  return annotated;
}

/** Absent if the arguments do not fit. */
function meaningOf(
  name: AnnotationName,
  { args }: Syntax.Annotation,
  values: Json[],
  pattern: Pattern | undefined,
  scope: Scope,
): Meaning | undefined {
  const numbers = values.every((value) => typeof value === "number") ? values : [];
  const strings = values.every((value) => typeof value === "string") ? values : [];
  const [low, high] = numbers;
  const only = args.length === 1 ? args[0] : undefined;
  switch (name) {
    case "min":
    case "max":
      return numbers.length === 1 ? { [name]: low } : undefined;
    case "range":
      return numbers.length === 2 ? { min: low, max: high } : undefined;
    case "length": {
      const areCounts = numbers.every((count) => Number.isInteger(count) && count >= 0);
      return areCounts && [1, 2].includes(numbers.length) ? { minLength: low, maxLength: high ?? low } : undefined;
    }
    case "pattern":
      return only && pattern ? { pattern } : undefined;
    case "format": {
      const [format] = strings;
      if (!only || format === undefined) return undefined;
      if (FORMAT_NAMES.includes(format)) return { format };
      scope.report(unknownFormat(only.span, format, FORMAT_NAMES));
      return {};
    }
    case "alias":
      return strings.length > 0 ? { aliases: strings } : undefined;
    case "exact":
    case "secret":
      return args.length === 0 ? { [name]: true } : undefined;
  }
}

/** Constrains each option that the annotation fits, so `string | null @length(1, 5)` still allows null. */
function constrain(
  shape: Shape,
  fits: readonly Constrained["kind"][],
  added: Constraints,
  node: Syntax.Annotation,
  scope: Scope,
): Shape {
  const isFitting = (option: Shape): option is Constrained => fits.some((kind) => kind === option.kind);
  const expand = (part: Shape): Shape[] =>
    scope.types.options(part).some(isFitting) ? scope.types.options(part) : [part];
  const options = (shape.kind === "union" ? shape.options : [shape]).flatMap(expand);
  if (options.some(isFitting)) {
    return unionOf(options.map((option) => (isFitting(option) ? tighten(option, added, node, scope) : option)));
  }
  const isEnum = scope.types.options(shape).some(({ kind }) => kind === "literal");
  const help =
    shape.kind === "list" ? "to constrain the items, write `(type @annotation)[]`; `@length` bounds a list" : undefined;
  scope.report(
    annotationMisfit(node.name, describeKinds(fits), isEnum ? "fixed values" : describe(shape, scope), help),
  );
  return shape;
}

/** Every constraint holds: a second one narrows the first and never replaces it. */
function tighten(shape: Constrained, added: Constraints, node: Syntax.Annotation, scope: Scope): Shape {
  const before: Constraints = shape;
  const after = { ...shape, ...added };
  for (const [low, high] of [
    ["min", "max"],
    ["minLength", "maxLength"],
  ] as const) {
    const least = Math.max(before[low] ?? -Infinity, added[low] ?? -Infinity);
    const most = Math.min(before[high] ?? Infinity, added[high] ?? Infinity);
    if (least > -Infinity) after[low] = least;
    if (most < Infinity) after[high] = most;
    if (least > most) scope.report(annotationConflict(node.span, `nothing is at least ${least} and at most ${most}`));
  }
  if ((before.pattern && added.pattern) || (before.format && added.format)) {
    scope.report(
      annotationConflict(node.span, `this type already has a \`@${node.name.text}\`, and can have only one`),
    );
  }
  return after;
}
