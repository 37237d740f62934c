import type { Resolver, Source } from "../../../compiler/check/index.ts";
import { CompileError } from "../../../compiler/diagnostics/compile-error.ts";
import { asFunctionBody, emitModule } from "../../../compiler/emit/index.ts";
import { compileProgram } from "../../../compiler/index.ts";
import type { Program } from "../../../compiler/ir/program.ts";
import { sha256 } from "../../../runtime/values/index.ts";
import { fileResolver, isShipped } from "../../system/resolver.ts";
import type { CompiledPolicy, PolicyRequest, PolicySource, RefusedEntry } from "./cache.ts";
import { lowerSafety } from "./lower.ts";

const STANDARD = "shieldlang/rulesets/commands.shield";
const LOWERED = "[safety]";

/** Compiles a command policy with `[safety]` on top, noting each file that it reads. */
export function compilePolicy({ policy = STANDARD, safety }: PolicyRequest): CompiledPolicy | RefusedEntry {
  const [, file = policy, wanted] = /^(.+)#(\w+)$/s.exec(policy) ?? [];
  const sources: PolicySource[] = [];
  const noted = (specifier: string, from: string): Source => {
    const source = fileResolver.resolve(specifier, from);
    if (!isShipped(source.path)) sources.push({ specifier, from, ...source, sha256: sha256(source.text) });
    return source;
  };
  const entry = noted(file, file);
  const resolver: Resolver = { resolve: (specifier, from) => (from === LOWERED ? entry : noted(specifier, from)) };
  const program = compileWithoutQuoting(entry, resolver);
  const { id, name } = commandPolicyOf(program, file, wanted);
  if (!safety)
    return { name, sources, body: asFunctionBody(emitModule({ ...program, exports: [id] }, { repair: false })) };

  const lines = lowerSafety(safety, file, name);
  const text = lines.map((line) => line.text).join("\n");
  try {
    const lowered = compileProgram({ path: LOWERED, text }, resolver).program;
    return { name: "configured", sources, body: asFunctionBody(emitModule(lowered, { repair: false })) };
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

function commandPolicyOf(program: Program, file: string, wanted?: string): { id: string; name: string } {
  const policies = program.declarations.filter(({ kind, id }) => kind === "commands" && program.exports.includes(id));
  const [policy, ...others] = policies.filter(({ name }) => name === (wanted ?? name));
  if (policy && others.length === 0) return policy;
  if (policies.length === 0) throw new Error(`${file} has no \`commands\` block`);
  throw new Error(`say which command policy to use: ${policies.map(({ name }) => `${file}#${name}`).join(" or ")}`);
}
