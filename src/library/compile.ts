import type { Resolver, Source } from "../../compiler/check/index.ts";
import { emitModule, instantiate } from "../../compiler/emit/index.ts";
import { compileProgram } from "../../compiler/index.ts";
import type { Program } from "../../compiler/ir/program.ts";
import type { Agent, CommandPolicy, Contract, Externs, Ruleset } from "../../runtime/index.ts";
import { memoryResolver, normalizePath } from "../system/memory-resolver.ts";

export interface CompileOptions<Host = Externs> {
  /** The functions behind the policy's `extern fn` declarations. */
  readonly externs?: Host;
}

/** What a policy file exports. `kind` tells them apart. */
export type PolicyExport = Ruleset | Contract | CommandPolicy | Agent;

// biome-ignore lint/suspicious/noExplicitAny: nothing else can be passed both as a `Ruleset` and as a `Contract`.
type AnyKind = { readonly kind: any };

/** The names in a policy's text are not known to TypeScript, so each offers the methods of every kind. */
export type UnknownExports = Readonly<
  Record<
    string,
    Omit<Ruleset, "kind"> & Omit<Contract, "kind"> & Omit<CommandPolicy, "kind"> & Omit<Agent, "kind"> & AnyKind
  >
>;

type RulesetsOf<Exports> = string extends keyof Exports
  ? Readonly<Record<string, Ruleset>>
  : { readonly [Name in keyof Exports as Exports[Name] extends { kind: "ruleset" } ? Name : never]: Exports[Name] };

type TakesExterns<Export> = Export extends { with(options: { externs: infer Host }): unknown }
  ? (host: Host) => void
  : never;

/** The extern functions of all the exports. Inferring from a parameter joins them. */
export type ExternsOf<Exports> = Externs &
  (TakesExterns<Exports[keyof Exports]> extends (host: infer All) => void ? All : never);

/** One property per ruleset, contract, command policy and agent. Give `Exports` for exact types. */
export type Policy<Exports = UnknownExports> = Exports & { readonly rulesets: RulesetsOf<Exports> };

/** With no prototype, so that looking up a name such as `constructor` finds nothing. */
const byName = (entries: readonly (readonly [string, unknown])[]): object =>
  Object.freeze(Object.setPrototypeOf(Object.fromEntries(entries), null));

/** Turns a checked program into the objects that its built module would export. */
export function link<Exports = UnknownExports>(program: Program, { externs }: CompileOptions = {}): Policy<Exports> {
  const exported = Object.entries(instantiate(emitModule(program)) as Record<string, PolicyExport>).map(
    ([name, value]) => [name, externs && value.kind !== "contract" ? value.with({ externs }) : value] as const,
  );
  const rulesets = byName(exported.filter(([, value]) => value.kind === "ruleset"));
  return byName([...exported, ["rulesets", rulesets]]) as Policy<Exports>;
}

export interface TextOptions<Host = Externs> extends CompileOptions<Host> {
  /** The text of each file that may be imported or read as a fixture, by path. `shieldlang/rulesets/*` is always there. */
  readonly files?: Readonly<Record<string, string>>;
  /** Where the policy stands among them, and its name in diagnostics. */
  readonly path?: string;
}

export function inMemory(text: string, { path = "policy.shield", files }: TextOptions = {}): [Source, Resolver] {
  if (typeof text !== "string") throw new TypeError("compile() takes the text of a policy, as a string");
  return [{ path: normalizePath(path), text }, memoryResolver(files)];
}

/** Compiles a policy's text. It reads nothing from disk. Throws `CompileError`. */
export const compile = <Exports = UnknownExports>(
  text: string,
  options?: TextOptions<ExternsOf<Exports>>,
): Policy<Exports> => link(compileProgram(...inMemory(text, options)).program, options);
