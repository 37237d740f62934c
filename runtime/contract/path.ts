import { isSecretName, SECRET, show } from "../values/show.ts";
import type { Path } from "./types.ts";

/** Stands for a key of a state that the contract does not name: such a key is part of the state's data. */
export const HIDDEN_KEY = "*";

const PLAIN_KEY = /^[A-Za-z_$][\w$]{0,79}$/;

/** A path with one more step. Keys come from the model, so odd ones are escaped and clipped. */
export function withStep(path: string, step: string | number): string {
  if (typeof step === "number") return `${path}[${step}]`;
  if (!PLAIN_KEY.test(step)) return `${path}[${quoted(step)}]`;
  return path ? `${path}.${step}` : step;
}

/** Such as `items[2]["first name"]`, after `base`. */
export const pathText = (path: Path, base = ""): string => path.reduce<string>(withStep, base);

/** A value for a message, with quotes around a string so that `"5"` differs from `5`. */
export function quoted(value: unknown, secrets?: readonly string[]): string {
  const shown = show(value, secrets);
  if (typeof value !== "string") return shown;
  // JSON that was sent as text has its fields' names in it.
  const names = /^\s*[[{]/.test(value) ? shown.match(/[\w-]+(?=["']?\s*:)/g) : null;
  return names?.some((name) => isSecretName(name, secrets)) ? SECRET : `"${shown}"`;
}

/** The keys in a JSON Pointer. */
export const pointerSteps = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
