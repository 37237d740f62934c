import type { Span } from "../../grammar/diagnostic.ts";
import type { Kind } from "../../runtime/json.ts";
import type { Shape } from "../../runtime/shape.ts";
import { series } from "../diagnostics/wording.ts";
import type { Scope } from "./scope.ts";

const KINDS: Readonly<Record<Kind | "any", string>> = {
  string: "a string",
  number: "a number",
  bool: "a bool",
  null: "null",
  list: "a list",
  object: "an object",
  any: "any value",
};

export const describeKinds = (kinds: readonly (Kind | "any")[]): string =>
  series(
    kinds.map((kind) => KINDS[kind]),
    "or",
  );

export const describe = (shape: Shape, scope: Scope): string => describeKinds(scope.types.kinds(shape));

export const sourceAt = ({ start, end }: Span, scope: Scope): string =>
  scope.module.syntax.text.slice(start, end).replace(/\s+/g, " ");
