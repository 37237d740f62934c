// All that the page holds, and so all that a link carries.
import { isObject } from "../../../runtime/json.ts";

export const KINDS = ["agent", "commands", "ruleset", "contract"] as const;
export const TABS = ["result", "tests", "javascript", "schema"] as const;

export type Tab = (typeof TABS)[number];

/** One of a policy's exports. */
export interface Target {
  readonly kind: (typeof KINDS)[number];
  readonly name: string;
}

export interface Input extends Target {
  /** A proposal, a reply, a command or a transcript. */
  readonly text: string;
  /** The JSON of a state, or of a command's options. */
  readonly context: string;
}

export interface Sketch {
  readonly path: string;
  readonly policy: string;
  /** What it imports and its tests read, by path. */
  readonly files: Readonly<Record<string, string>>;
  /** The name of the export to run. */
  readonly target: string;
  readonly inputs: readonly Input[];
  readonly tab: Tab;
}

export interface Example {
  readonly group: string;
  readonly title: string;
  readonly sketch: Sketch;
}

export const MAX_SKETCH_BYTES = 16 * 2 ** 20;

export const sketchOf = (fields: Pick<Sketch, "policy"> & Partial<Sketch>): Sketch => ({
  path: "policy.shield",
  files: {},
  target: "",
  inputs: [],
  tab: "result",
  ...fields,
});

const areTexts = (...values: unknown[]): boolean => values.every((value) => typeof value === "string");

const isInput = (value: unknown): boolean =>
  isObject(value) && KINDS.some((kind) => kind === value.kind) && areTexts(value.name, value.text, value.context);

export const isSketch = (value: unknown): value is Sketch =>
  isObject(value) &&
  areTexts(value.path, value.policy, value.target) &&
  isObject(value.files) &&
  Object.values(value.files).every((text) => areTexts(text)) &&
  Array.isArray(value.inputs) &&
  value.inputs.every(isInput) &&
  TABS.some((tab) => tab === value.tab);

/** An export that is being renamed keeps the input of its old name. */
export function inputFor({ inputs }: Sketch, target: Target, targets: readonly Target[]): Input | undefined {
  const ofKind = inputs.filter(({ kind }) => kind === target.kind);
  const isOrphan = (input: Input): boolean => !targets.some(({ name }) => name === input.name);
  return ofKind.find(({ name }) => name === target.name) ?? ofKind.findLast(isOrphan);
}
