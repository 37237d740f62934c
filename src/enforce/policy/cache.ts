import type { Agent } from "../../../runtime/agent/types.ts";
import type { CommandPolicy } from "../../../runtime/command/types.ts";
import * as runtime from "../../../runtime/index.ts";
import { sha256 } from "../../../runtime/values/index.ts";
import { cachedFunction, cachePath, readCache, toAscii, writeCache } from "../../system/code-cache.ts";
import { fileResolver } from "../../system/resolver.ts";
import { interruptible } from "./interruptible.ts";
import type { Safety } from "./lower.ts";

export interface PolicyRequest {
  /** An absolute path, with `#name` if the file has several command policies. The standard policy if absent. */
  readonly policy?: string | undefined;
  readonly safety?: Safety | undefined;
}

/** A file that was compiled, and how it was found: a link or a package can come to mean another file. */
export interface PolicySource {
  readonly specifier: string;
  readonly from: string;
  readonly path: string;
  readonly text: string;
  readonly sha256: string;
}

export interface CompiledPolicy {
  /** A function body that takes `runtime` and returns an object with the policy under `name`. */
  readonly body: string;
  readonly name: string;
  readonly sources: readonly PolicySource[];
  readonly agent?: CompiledAgent;
}

export interface CompiledAgent {
  readonly body: string;
  readonly extendsCoding: boolean;
}

/** In a compiled agent, the name of the command policy that stands for the configured one. No user can write it. */
export const PLACEHOLDER = "[configured]";

/** A `[safety]` entry that does not compile. */
export interface RefusedEntry {
  readonly list: keyof Safety;
  readonly entry: string;
  readonly problem: string;
}

/** The compiler is loaded only when the cache has nothing for this build, request and content. */
export async function compiledPolicy(request: PolicyRequest & { readonly safety?: undefined }): Promise<CompiledPolicy>;
export async function compiledPolicy(request: PolicyRequest): Promise<CompiledPolicy | RefusedEntry>;
export async function compiledPolicy(request: PolicyRequest): Promise<CompiledPolicy | RefusedEntry> {
  const path = cachePath(`${keyOf(request)}.json`);
  const cached = readEntry(path);
  if (cached) return cached;
  const { compilePolicy } = await import("./compile-policy.ts");
  const compiled = interruptible(() => compilePolicy(request));
  if ("body" in compiled) writeCache(path, Buffer.from(toAscii(JSON.stringify(compiled))));
  return compiled;
}

export function instantiatePolicy(request: PolicyRequest, { body, name, sources }: CompiledPolicy): CommandPolicy {
  const version = sources.map((source) => source.sha256).join();
  const exported = cachedFunction(keyOf(request), version, ["runtime"], body)(runtime) as Record<string, CommandPolicy>;
  return exported[name] as CommandPolicy;
}

/** Takes the runtime, and returns an object that holds one agent. */
export type AgentDefinition = (library: typeof runtime) => Record<string, Agent>;

export const definitionOf = ({ body }: CompiledAgent): AgentDefinition =>
  new Function("runtime", body) as AgentDefinition;

/** An agent that puts its commands and files to `configured`. */
export function instantiateAgent(define: AgentDefinition, configured: Pick<CommandPolicy, "decide">): Agent {
  const standIn: CommandPolicy = {
    ...configured,
    kind: "commands",
    name: PLACEHOLDER,
    policyHash: "",
    with: () => standIn,
  };
  const commandPolicy: typeof runtime.commandPolicy = (tables) =>
    tables.name === PLACEHOLDER ? standIn : runtime.commandPolicy(tables);
  return Object.values(define(Object.create(runtime, { commandPolicy: { value: commandPolicy } })))[0] as Agent;
}

const keyOf = ({ policy, safety }: PolicyRequest): string => sha256(JSON.stringify([policy, safety]));

/** Whatever is wrong with an entry or its sources, compiling again either mends it or reports it. */
function readEntry(path: string): CompiledPolicy | undefined {
  const saved = readCache(path);
  if (!saved) return undefined;
  try {
    const entry: CompiledPolicy = JSON.parse(saved.toString("latin1"));
    return entry.sources.every(isUnchanged) ? entry : undefined;
  } catch {
    return undefined;
  }
}

function isUnchanged({ specifier, from, path, text }: PolicySource): boolean {
  const source = fileResolver.resolve(specifier, from);
  return source.path === path && source.text === text;
}
