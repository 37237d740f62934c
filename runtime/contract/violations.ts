import type { Shape } from "../shape.ts";
import { escapeControls, isSecretName } from "../values/show.ts";
import { Inspector } from "./inspector.ts";
import { pathText, quoted } from "./path.ts";
import type { Issue, Schema, Violation } from "./types.ts";

interface ViolationOptions {
  /** The value is a state: extra keys are ignored, and nothing that it holds is printed. */
  readonly state?: boolean;
  /** For the host: name the keys of a state's maps. */
  readonly keys?: boolean;
  /** Where the value is, such as `proposal` or `items[2]`. Every path starts with it. */
  readonly path?: string;
}

export function toViolation(
  { secrets }: Schema,
  { path: steps, code, problem, found }: Issue,
  base?: string,
): Violation {
  const path = pathText(steps, base);
  const isSecret = steps.some((step) => isSecretName(step, secrets));
  const got = found === undefined || isSecret ? "" : `, got ${quoted(found, secrets)}`;
  // Another library's wording may quote the value.
  const wording = isSecret && code === "schema" ? "is not accepted" : escapeControls(problem);
  return { path, code, message: `${path || "The value"} ${wording}${got}` };
}

/** Why the value does not have the shape: the first few reasons, and none if it does. */
export function violations(
  schema: Schema,
  value: unknown,
  shape: Shape = schema.root,
  options: ViolationOptions = {},
): Violation[] {
  const issues = new Inspector(schema, options.state ?? false, options.keys).issues(value, shape);
  return issues.map((issue) => toViolation(schema, issue, options.path));
}

/** Whether the value has a shape from inside the schema. It stops at the first fault. */
export const fits = (schema: Schema, value: unknown, shape: Shape): boolean =>
  new Inspector(schema, false).fits(value, shape);
