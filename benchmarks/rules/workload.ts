import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { Environment } from "@marcbachmann/cel-js";
import { Ajv } from "ajv";
import { LogicEngine } from "json-logic-engine";
import { z } from "zod";

// biome-ignore lint/suspicious/noExplicitAny: each workload has its own data, and the peers are untyped too
export type Data = any;
export type Check = (proposal: Data) => boolean;

/** These evaluate each rule themselves, with a library function added where they lack one. */
export const ENGINES = ["json-logic-engine", "cel-js"] as const;
/** These check what a schema can say, and call the hand-written code for the other rules. */
export const VALIDATORS = ["zod", "Ajv"] as const;
export const PEERS = [...ENGINES, ...VALIDATORS];

/** The kind of each field of a proposal. A `?` makes it optional, and a list gives the fields of its items. */
export interface Fields {
  readonly [name: string]: `${"string" | "number" | "int"}${"" | "?"}` | readonly [Fields];
}

/** One job, written for each tool. Every tool knows the state beforehand, and may prepare what it can from it. */
export interface Workload {
  readonly name: string;
  readonly policy: string;
  /** The same rules with no contracts. */
  readonly untyped: string;
  readonly state: Data;
  readonly proposals: readonly Data[];
  /** The rules, taking the proposal on trust. */
  readonly handWritten: Check;
  readonly fields: Fields;
  /** Set up only after all the data exists, since some peers use up V8's supply of shared object layouts. */
  readonly peers: () => Readonly<Record<(typeof PEERS)[number], Check>>;
}

export const example = (name: string): string =>
  readFileSync(new URL(`../../rulesets/examples/${name}.shield`, import.meta.url), "utf8");

/** The policy's ruleset without its contracts and tests, and with `rules` in place of what they said. */
export const withoutContracts = (policy: string, rules = ""): string =>
  policy
    .replace(/^test [\s\S]*/m, "")
    .replace(/ruleset (\w+)\((\w+): \w+, (\w+): \w+\) \{/, `ruleset $1($2, $3) {\n${rules}`);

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

const patterns = new Map<string, RegExp>();

/** What the engines lack. None of it knows of any rule. */
const LIBRARY = {
  trim: (text: string) => text.trim(),
  lower: (text: string) => text.toLowerCase(),
  words: (text: string) => text.split(" ").length,
  test: (source: string, text: string) =>
    (patterns.get(source) ?? patterns.set(source, new RegExp(source)).get(source))?.test(text),
  resolve: (base: string, path: string) => posix.resolve(base, path),
};

/** `member(item)` looks in `set`. */
export function jsonLogic(rules: readonly unknown[], state: Data, set = new Set<string>()): Check {
  const engine = new LogicEngine();
  for (const [name, run] of Object.entries({ ...LIBRARY, member: (item: string) => set.has(item) })) {
    engine.addMethod(name, new Function("run", `return (args) => run(args[0], args[1]); // ${name}`)(run), {
      sync: true,
    });
  }
  return every(
    inGroups(rules).map((group) => engine.build({ and: group }) as Check),
    state,
  );
}

/** `member(item)` looks in `set`. */
export function cel(rules: readonly string[], state: Data, set = new Set<string>()): Check {
  const environment = new Environment()
    .registerVariable("p", "map")
    .registerVariable("s", "map")
    .registerFunction("abs(double): double", Math.abs)
    .registerFunction("sum(list): double", (list: number[]) => list.reduce((total, each) => total + each, 0))
    .registerFunction("words(string): double", LIBRARY.words)
    .registerFunction("member(string): bool", (item: string) => set.has(item))
    .registerFunction("resolve(string, string): string", LIBRARY.resolve);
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
