import type { Shape } from "../shape.ts";
import { escapeControls } from "../values/show.ts";
import { Inspector } from "./inspector.ts";
import { pathText, quoted } from "./path.ts";
import type { Issue, Schema, Violation } from "./types.ts";

export interface ViolationOptions {
  /** The value is a state: extra keys are ignored, and nothing that it holds is printed. */
  readonly state?: boolean;
  /** Where the value is, such as `proposal` or `items[2]`. Every path starts with it. */
  readonly path?: string;
}

export function toViolation({ path: steps, code, problem, found }: Issue, base?: string): Violation {
  const path = pathText(steps, base);
  const got = found === undefined ? "" : `, got ${quoted(found)}`;
  return { path, code, message: `${path || "The value"} ${escapeControls(problem)}${got}` };
}

/** Why the value does not have the shape: the first few reasons, and none if it does. */
export function violations(
  schema: Schema,
  value: unknown,
  shape: Shape = schema.root,
  options: ViolationOptions = {},
): Violation[] {
  const issues = new Inspector(schema, options.state ?? false).issues(value, shape);
  return issues.map((issue) => toViolation(issue, options.path));
}

/** Whether the value has a shape from inside the schema. It stops at the first fault. */
export const fits = (schema: Schema, value: unknown, shape: Shape): boolean =>
  new Inspector(schema, false).fits(value, shape);
