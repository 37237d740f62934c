import type { Resolver, Source } from "../../../compiler/check/index.ts";
import { CompileError } from "../../../compiler/diagnostics/compile-error.ts";
import { asFunctionBody, emitModule } from "../../../compiler/emit/index.ts";
import { compileProgram } from "../../../compiler/index.ts";
import type { Declaration, Program } from "../../../compiler/ir/program.ts";
import { sha256 } from "../../../runtime/values/index.ts";
import { fileResolver, isShipped } from "../../system/resolver.ts";
import {
  type CompiledAgent,
  type CompiledPolicy,
  PLACEHOLDER,
  type PolicyRequest,
  type PolicySource,
  type RefusedEntry,
} from "./cache.ts";
import { lowerSafety } from "./lower.ts";

const STANDARD = "shieldlang/rulesets/commands.shield";
const CODING = "shieldlang/rulesets/coding.shield";
const LOWERED = "[safety]";

/** Compiles a command policy with `[safety]` on top, and the file's agent if it has one, noting each file that it reads. */
export function compilePolicy({ policy = STANDARD, safety }: PolicyRequest): CompiledPolicy | RefusedEntry {
  const [, file = policy, wanted] = /^(.+)#(\w+)$/s.exec(policy) ?? [];
  const sources: PolicySource[] = [];
  const noted = (specifier: string, from: string): Source => {
    const source = fileResolver.resolve(specifier, from);
    if (!isShipped(source.path)) sources.push({ specifier, from, ...source, sha256: sha256(source.text) });
    return source;
  };
  const entry = noted(file, file);
  const program = compileWithoutQuoting(entry, { resolve: noted });
  const chosen = choose(program, file, wanted);
  const agent = chosen.agent && emitCodingAgent(program, chosen.agent);
  if (!chosen.commands) {
    const standard = compilePolicy({ safety });
    return "body" in standard ? { ...standard, sources, ...(agent && { agent }) } : standard;
  }

  const { name } = chosen.commands;
  const rest = { sources, ...(agent && { agent }) };
  if (!safety) return { ...rest, name, body: bodyOf(program, chosen.commands) };

  const resolver: Resolver = { resolve: (specifier, from) => (from === LOWERED ? entry : noted(specifier, from)) };
  const lines = lowerSafety(safety, file, name);
  const text = lines.map((line) => line.text).join("\n");
  try {
    const lowered = compileProgram({ path: LOWERED, text }, resolver).program;
    return { ...rest, name: "configured", body: asFunctionBody(emitModule(lowered, { repair: false })) };
  } catch (error) {
    const diagnostic = error instanceof CompileError && error.diagnostics.find(({ severity }) => severity === "error");
    if (!diagnostic) throw error;
    const { list, entry } = lines[text.slice(0, diagnostic.labels[0]?.span.start).split("\n").length - 1] ?? {};
    if (!list || !entry) throw error;
    return { list, entry, problem: diagnostic.message };
  }
}

/** Errors quote their source, and an untrusted project can name any file, such as one that holds credentials. */
function compileWithoutQuoting(entry: Source, resolver: Resolver): Program {
  try {
    return compileProgram(entry, resolver).program;
  } catch (error) {
    const labels = error instanceof CompileError ? error.diagnostics.flatMap((diagnostic) => diagnostic.labels) : [];
    const other = labels.find(({ span }) => !span.file.endsWith(".shield"))?.span.file;
    throw other ? new Error(`${other} does not compile as a policy; \`shield check\` on it shows why`) : error;
  }
}

/** The shipped agent, which is the hook's unless the configuration names another. */
export function compileCoding(): CompiledAgent {
  const { program } = compileProgram(fileResolver.resolve(CODING, CODING), fileResolver);
  return emitCodingAgent(program, choose(program, CODING).agent as Declaration);
}

/** The host runs a call as it was made, so nothing is repaired. */
const bodyOf = (program: Program, { id }: Declaration): string =>
  asFunctionBody(emitModule({ ...program, exports: [id] }, { repair: false }));

const isPlaceholder = ({ kind, span }: Declaration): boolean => kind === "commands" && span.file === CODING;

export const extendsCoding = (declaration: Declaration): boolean =>
  declaration.kind === "agent" && declaration.blocks.some(({ span }) => span.file === CODING);

/** The command policy in coding.shield is left empty, since the configured one takes its place. */
function emitCodingAgent(program: Program, agent: Declaration): CompiledAgent {
  const declarations = program.declarations.map((declaration) =>
    isPlaceholder(declaration) ? { ...declaration, name: PLACEHOLDER, programs: [], rules: [] } : declaration,
  );
  return { body: bodyOf({ ...program, declarations }, agent), extendsCoding: extendsCoding(agent) };
}

/** A file may have a command policy, an agent or both. `wanted` settles which of several. */
function choose(program: Program, file: string, wanted?: string): { commands?: Declaration; agent?: Declaration } {
  const own = program.declarations.filter(({ id }) => program.exports.includes(id));
  const policies = own.filter(({ kind }) => kind === "commands");
  // Beside a command policy, an agent that has nothing to do with coding is for some other program.
  const agents = own.filter((found) => extendsCoding(found) || (found.kind === "agent" && policies.length === 0));
  const which = (what: string, found: readonly Declaration[]): Error =>
    new Error(`say which ${what} to use: ${found.map(({ name }) => `${file}#${name}`).join(" or ")}`);
  const one = (what: string, found: readonly Declaration[]): Declaration | undefined => {
    const named = found.find(({ name }) => name === wanted);
    if (!named && found.length > 1) throw which(what, found);
    return named ?? found[0];
  };
  const all = [...policies, ...agents];
  if (all.length === 0) throw new Error(`${file} has no \`commands\` block and no \`agent\``);
  if (wanted && !all.some(({ name }) => name === wanted)) throw which("policy", all);
  const [commands, agent] = [one("command policy", policies), one("agent", agents)];
  return { ...(commands && { commands }), ...(agent && { agent }) };
}
