import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { Resolver, Source } from "../../../compiler/check/index.ts";
import { CompileError } from "../../../compiler/diagnostics/compile-error.ts";
import { compileProgram } from "../../../compiler/index.ts";
import type { Program } from "../../../compiler/ir/program.ts";
import { findPolicies } from "../../system/find.ts";
import { fileResolver, isShipped, readSource } from "../../system/resolver.ts";
import { shortPath } from "../findings.ts";
import type { Budget } from "./budget.ts";
import { Revision } from "./git.ts";

/** One file of the old or the new version. */
export interface PolicyFile {
  /** Its path below the folder that is compared, or nothing if it is compared by itself. */
  readonly place: string;
  readonly label: string;
  readonly program: Program;
}

/** An argument of `shield diff`. A bare revision has no path. */
interface Side {
  readonly revision?: Revision;
  readonly path?: string;
}

function parseSide(argument: string): Side {
  if (isShipped(argument)) return { path: argument };
  if (existsSync(argument)) return { path: realpathSync(argument) };
  const [, name = "", path] = /^((?:\{.*?\}|[^:])*)(?::(.*))?$/s.exec(argument) ?? [];
  const revision = Revision.find(name);
  if (!revision) throw new Error(`${argument} is not a file, a folder or a git revision`);
  if (path === undefined) return { revision };
  // As in git, a path starts at the root of the repository unless it starts with a dot.
  const absolute = resolve(/^\.\.?(\/|$)/.test(path) ? realpathSync(".") : revision.root, path);
  if (revision.list(absolute).length === 0) throw new Error(`there is no ${path} at revision ${name}`);
  return { revision, path: absolute };
}

/** A test's fixture may not be committed, which should not stop a comparison of the rules. */
function compileWithTests(source: Source, resolver: Resolver): Program {
  try {
    return compileProgram(source, resolver, { fixtures: true }).program;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return compileProgram(source, resolver).program;
  }
}

/** Reads the repository's files at the revision, and packages as they are installed now. */
function readerAt(revision: Revision): { read: (path: string) => Source; resolver: Resolver } {
  const paths = new Map<string, string>();
  const read = (path: string): Source => {
    paths.set(revision.label(path), path);
    return { path: revision.label(path), text: revision.read(path) };
  };
  const resolveImport = (specifier: string, label: string): Source => {
    const from = paths.get(label);
    const isPath = /^\.\.?[/\\]/.test(specifier) || isAbsolute(specifier);
    const path = from && isPath ? resolve(dirname(from), specifier) : undefined;
    if (path && revision.covers(path)) return read(path);
    const installed = fileResolver.resolve(specifier, from ?? label);
    // A workspace's package is a link back into the repository.
    return !isShipped(installed.path) && revision.covers(installed.path) ? read(installed.path) : installed;
  };
  return { read, resolver: { resolve: resolveImport } };
}

/** As for files on disk, hidden folders and `node_modules` are not searched. */
const isSearched = (place: string): boolean =>
  place.endsWith(".shield") && place.split(sep).every((part) => !part.startsWith(".") && part !== "node_modules");

async function filesOf({ revision }: Side, root: string): Promise<PolicyFile[]> {
  if (revision && !revision.covers(root)) throw new Error(`${root} is not in this git repository`);
  const isFolder = (): boolean => !isShipped(root) && statSync(root).isDirectory();
  const paths = revision
    ? revision.list(root).filter((path) => path === root || isSearched(relative(root, path)))
    : isFolder()
      ? (await findPolicies([root])).map(({ path }) => path)
      : [root];
  const { read, resolver } = revision ? readerAt(revision) : { read: readSource, resolver: fileResolver };
  return paths.map((path) => ({
    place: relative(root, path),
    label: shortPath(path),
    program: compileWithTests(read(path), resolver),
  }));
}

/** The other files below the current folder that have tests and name a compared file. One that does not compile is left out. */
export async function testFiles(compared: readonly PolicyFile[], budget: Budget): Promise<Program[]> {
  const labels = new Set(compared.map(({ label }) => label));
  const names = [...labels].map((label) => basename(label));
  const others = (await findPolicies(["."], AbortSignal.timeout(Math.ceil(budget.left))).catch(() => [])).filter(
    ({ path }) => !labels.has(shortPath(path)),
  );
  return others.flatMap(({ path }) => {
    try {
      const source = budget.left > 0 ? readSource(path) : undefined;
      if (!source || !/\btest\b/.test(source.text) || !names.some((name) => source.text.includes(name))) return [];
      return compileProgram(source, fileResolver, { fixtures: true }).program;
    } catch {
      return [];
    }
  });
}

/** Compiles both versions. A bare revision takes the other side's path, or else the current folder. */
export async function loadSides(before: string, after: string): Promise<[PolicyFile[], PolicyFile[]]> {
  const [old, current] = [parseSide(before), parseSide(after)];
  const shared = old.path ?? current.path ?? realpathSync(".");
  const sides = [await filesOf(old, old.path ?? shared), await filesOf(current, current.path ?? shared)] as const;
  if (sides.flat().length === 0) throw new Error(`no .shield file in ${before} or ${after}`);
  return [...sides];
}
