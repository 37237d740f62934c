import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildId } from "../build-id.ts";
import { fileResolver } from "../files/resolver.ts";
import { cacheFolder } from "../folders.ts";
import { interruptible } from "./interruptible.ts";
import { writePrivateFile } from "./private-file.ts";
import type { Safety } from "./schema.ts";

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
  readonly sha256: string;
}

export interface CompiledPolicy {
  /** A function body that takes `runtime` and returns an object with the policy under `name`. */
  readonly body: string;
  readonly name: string;
  readonly sources: readonly PolicySource[];
}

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
  const path = join(cacheFolder(), buildId, `${hash("sha256", JSON.stringify([request.policy, request.safety]))}.json`);
  const cached = readEntry(path);
  if (cached) return cached;
  const { compilePolicy } = await import("./compile-policy.ts");
  const compiled = interruptible(() => compilePolicy(request));
  try {
    if ("body" in compiled) writePrivateFile(path, JSON.stringify(compiled));
  } catch {
    // Without a cache the answer is the same, only slower.
  }
  return compiled;
}

/** Whatever is wrong with an entry or its sources, compiling again either mends it or reports it. */
function readEntry(path: string): CompiledPolicy | undefined {
  try {
    const entry: CompiledPolicy = JSON.parse(readFileSync(path, "utf8"));
    return entry.sources.every(isUnchanged) ? entry : undefined;
  } catch {
    return undefined;
  }
}

function isUnchanged({ specifier, from, path, sha256 }: PolicySource): boolean {
  const source = fileResolver.resolve(specifier, from);
  return source.path === path && hash("sha256", source.text) === sha256;
}
