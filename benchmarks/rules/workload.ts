import { readFileSync } from "node:fs";
import { Environment } from "@marcbachmann/cel-js";
import { Ajv } from "ajv";
import { LogicEngine } from "json-logic-engine";
import { z } from "zod";

// biome-ignore lint/suspicious/noExplicitAny: each workload has its own data, and the peers are untyped too
export type Data = any;
export type Check = (proposal: Data) => boolean;

export const PEERS = ["json-logic-engine", "zod", "Ajv", "cel-js"] as const;

/** One job, written for each tool. Every tool knows the state beforehand, and may prepare what it can from it. */
export interface Workload {
  readonly name: string;
  readonly policy: string;
  readonly state: Data;
  readonly proposals: readonly Data[];
  readonly handWritten: Check;
  /** Set up only after all the data exists, since some peers use up V8's supply of shared object layouts. */
  readonly peers: () => Readonly<Record<(typeof PEERS)[number], Check>>;
}

export const example = (name: string): string =>
  readFileSync(new URL(`../../rulesets/examples/${name}.shield`, import.meta.url), "utf8");

let seed = 2463534242;
export function random(): number {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  seed ^= seed << 5;
  return (seed >>> 0) / 2 ** 32;
}
export const between = (low: number, high: number): number => low + Math.floor(random() * (high - low + 1));
export const pick = <T>(choices: readonly T[]): T => choices[between(0, choices.length - 1)] as T;
export const parsed = <T>(value: T): T => JSON.parse(JSON.stringify(value));

/** Varied proposals as `JSON.parse` gives them. About 30% have one of the faults. */
export function proposals(count: number, valid: () => Data, faults: readonly ((valid: Data) => Data)[]): Data[] {
  const all = Array.from({ length: count }, () => {
    const proposal = valid();
    return random() < 0.3 ? { ...proposal, ...pick(faults)(proposal) } : proposal;
  });
  return parsed(all);
}

function inGroups<T>(rules: readonly T[]): T[][] {
  return Array.from({ length: Math.ceil(rules.length / 25) }, (_, group) => rules.slice(group * 25, group * 25 + 25));
}

function every(checks: readonly ((context: Data) => unknown)[], state: Data): Check {
  const [only] = checks;
  if (only && checks.length === 1) return (p) => Boolean(only({ p, s: state }));
  return (p) => {
    const context = { p, s: state };
    for (const check of checks) if (!check(context)) return false;
    return true;
  };
}

type Helpers = Record<string, (...args: Data[]) => unknown>;

export function jsonLogic(rules: readonly unknown[], state: Data, helpers: Helpers = {}): Check {
  const engine = new LogicEngine();
  for (const [name, helper] of Object.entries(helpers)) {
    engine.addMethod(name, (args: Data[]) => helper(args[0], args[1]), { sync: true });
  }
  return every(
    inGroups(rules).map((group) => engine.build({ and: group }) as Check),
    state,
  );
}

/** `helpers` are keyed by their CEL signatures. */
export function cel(rules: readonly string[], state: Data, helpers: Helpers = {}): Check {
  const environment = new Environment().registerVariable("p", "map").registerVariable("s", "map");
  for (const [signature, helper] of Object.entries(helpers)) environment.registerFunction(signature, helper);
  return every(
    inGroups(rules).map((group) => environment.parse(group.map((rule) => `(${rule})`).join(" && "))),
    state,
  );
}

/** `$data` pointers see the state under `/s`. What JSON Schema cannot say goes in `rest`, as plain code. */
export function ajv(proposal: object, state: Data, rest?: Check): Check {
  const validate = new Ajv({ $data: true, strict: false }).compile({
    properties: { p: { type: "object", additionalProperties: false, ...proposal } },
  });
  return rest ? (p) => validate({ p, s: state }) && rest(p) : (p) => validate({ p, s: state });
}

export const fromState = (key: string): object => ({ $data: `/s/${key}` });

export function zod(schema: z.ZodType): Check {
  const compiled = z.compile(schema);
  return (proposal) => z.validate(compiled, proposal);
}

/** A JSON Logic variable. */
export const v = (path: string): object => ({ var: path });
