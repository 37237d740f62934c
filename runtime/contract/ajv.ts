import type { Json } from "../json.ts";
import { MAX_DEPTH, own } from "../json.ts";
import { canonical } from "../values/canonical.ts";
import { remainder } from "../values/exact.ts";
import { checkOnce } from "./checks.ts";
import { HIDDEN_KEY, pointerSteps } from "./path.ts";
import type { Issue, Refinement } from "./types.ts";

interface AjvError {
  readonly instancePath: string;
  readonly keyword: string;
  readonly message: string;
  readonly params: { readonly missingProperty?: string };
}

/** A function in Ajv's standalone code, which reports through its own properties. */
interface AjvValidator {
  (value: unknown, context?: unknown): boolean;
  errors?: AjvError[] | null;
}

interface Traits {
  readonly isRecursive: boolean;
  /** The keys that the schema names, which are safe to show of a state. */
  readonly names: readonly string[];
}

let isOpen = false;

/** Whether the refinement that is running now is for a state. */
export const ignoresExtraKeys = (): boolean => isOpen;

/** Earlier errors are those of options that were tried, and an `if` only repeats that its branch failed. */
const mainError = ({ errors }: AjvValidator): AjvError | undefined =>
  errors?.findLast(({ keyword }) => keyword !== "if") ?? errors?.[0];

function toIssue(root: unknown, { instancePath, keyword, message, params }: AjvError): Issue {
  let found = root;
  const path = pointerSteps(instancePath).map((step) => {
    const parent = found as object;
    found = own(parent, step);
    return Array.isArray(parent) ? Number(step) : step;
  });
  if (keyword === "unknownKey") return { path, code: "unknown_key", problem: message };
  if (keyword === "required")
    return { path: [...path, params.missingProperty ?? ""], code: "missing", problem: "is missing" };
  return { path, code: "schema", problem: message, found: typeof found === "object" ? undefined : found };
}

function nestsWithin(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((item) => nestsWithin(item, levels - 1));
}

/** Turns Ajv's standalone code, which sets `module.exports`, into a refinement. */
export function refineWithAjv(
  define: (module: { exports?: AjvValidator }) => void,
  { isRecursive, names }: Traits,
): Refinement {
  const module: { exports?: AjvValidator } = {};
  define(module);
  const validate = module.exports as AjvValidator;
  return (value, open) => {
    if (isRecursive && !nestsWithin(value, MAX_DEPTH)) {
      return [{ path: [], code: "depth", problem: `nests over ${MAX_DEPTH} deep` }];
    }
    try {
      if (validate(value)) return [];
      isOpen = open;
      if (open && validate(value)) return [];
      const issue = toIssue(value, mainError(validate) as AjvError);
      const isShown = (step: string | number): boolean => !open || typeof step === "number" || names.includes(step);
      return [{ ...issue, path: issue.path.map((step) => (isShown(step) ? step : HIDDEN_KEY)) }];
    } catch {
      return [{ path: [], code: "schema", problem: "holds something that is not JSON" }];
    } finally {
      isOpen = false;
    }
  };
}

/** Makes a recursive validator judge each value once, however many `anyOf` options lead to it. */
export function withoutRetries(validate: AjvValidator): AjvValidator {
  let context: unknown;
  const judge = (value: unknown) => ({ isValid: validate(value, context), error: mainError(wrapper) });
  const wrapper: AjvValidator = (value, given) => {
    if (typeof value !== "object" || value === null) return validate(value, given);
    context = given;
    const { isValid, error } = checkOnce(judge, value, 0);
    wrapper.errors = error ? [error] : null;
    return isValid;
  };
  return wrapper;
}

// The JSON Schema keywords that Ajv's code leaves to us.

export function isAmong(values: readonly Json[]): (value: unknown) => boolean {
  const scalars = new Set<unknown>(values);
  const texts = new Set(values.filter((value) => typeof value === "object").map((value) => canonical(value)));
  return (value) => scalars.has(value) || (typeof value === "object" && texts.size > 0 && texts.has(canonical(value)));
}

export const isDistinct = (list: readonly unknown[]): boolean =>
  new Set(list.every((item) => typeof item !== "object") ? list : list.map((item) => canonical(item))).size ===
  list.length;

/** In decimal, so that 19.99 is a multiple of 0.01. */
export const isMultipleOf = (value: number, step: number): boolean => remainder(value, step) === 0;
