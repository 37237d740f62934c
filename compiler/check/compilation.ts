import type { Diagnostic, Span } from "../../grammar/diagnostic.ts";
import { normalizeSource, type parse } from "../../grammar/parse.ts";
import type * as Syntax from "../../grammar/syntax.ts";
import { messageOf } from "../../runtime/fault.ts";
import type { Json } from "../../runtime/json.ts";
import { withHabit } from "../diagnostics/habits.ts";
import { invalidJson, tooDeep, tooManyErrors, unresolvedImport } from "../diagnostics/names.ts";
import type { Declaration, Declared } from "../ir/program.ts";
import { isYamlPath, parseYaml } from "../yaml.ts";
import type { Checked, NamedDeclaration } from "./global.ts";
import type { Module } from "./module.ts";
import type { Scope } from "./scope.ts";
import { addAll, Tables } from "./tables.ts";

/** Levels of an expression, counted through every `let`, constant, function and include that it uses. */
const MAX_DEPENDENCY_DEPTH = 512;

/** Files that import files that import files. */
export const MAX_IMPORT_DEPTH = 64;

/** The checker gives up after this many errors. */
const MAX_ERRORS = 100;

export interface Source {
  readonly path: string;
  readonly text: string;
}

export interface Resolver {
  /** Throws an `Error` that says why, if the file cannot be read. The same file always gets the same path. */
  resolve(specifier: string, fromPath: string): Source;
  /** The policies that may import a file. It is asked only when a declaration seems unused. */
  neighbours?(path: string): readonly Source[];
}

/** Handed in, since they are built on the scopes and modules that call them. */
export interface Passes {
  readonly parse: typeof parse;
  checkDeclaration(node: NamedDeclaration, declared: Declared, scope: Scope): Checked;
  /** A finished run of only this file and its imports, with nothing to report. */
  checkAlone?(source: Source): Compilation | undefined;
}

/** What all the files of one run share. */
export class Compilation {
  readonly sources = new Map<string, string>();
  readonly modules = new Map<string, Module>();
  readonly readsFixtures: boolean;
  readonly passes: Passes;
  readonly tables = new Tables();
  /** Each comes after the values and functions that it uses. */
  readonly declarations: Declaration[] = [];
  /** The files being loaded and the declarations being checked, outermost first. */
  readonly loading: string[] = [];
  readonly checking: { readonly name: string }[] = [];
  /** Some declaration depends on itself. */
  circular = false;

  readonly #resolver: Resolver;
  readonly #diagnostics = new Set<Diagnostic>();
  readonly #namesakes = new Map<string, number>();
  #neighbours: readonly Source[] | undefined;
  #errors = 0;
  #muted = false;
  #depth = 0;
  #deepest = 0;
  #tooDeep = false;

  constructor(resolver: Resolver, readsFixtures: boolean, passes: Passes) {
    this.passes = passes;
    this.readsFixtures = readsFixtures;
    this.#resolver = resolver;
  }

  get failed(): boolean {
    return this.#errors > 0;
  }

  get gaveUp(): boolean {
    return this.#errors > MAX_ERRORS || this.#tooDeep;
  }

  report(diagnostic: Diagnostic): void {
    if (this.#muted || this.gaveUp || this.#diagnostics.has(diagnostic)) return;
    if (diagnostic.severity === "error") this.#errors++;
    this.#diagnostics.add(this.gaveUp ? tooManyErrors(diagnostic.labels[0].span, MAX_ERRORS) : diagnostic);
  }

  diagnostics(): Diagnostic[] {
    const order = new Map([...this.sources.keys()].map((path, index) => [path, index]));
    const rank = ({ file }: Span): number => order.get(file) ?? 0;
    const all = [...this.#diagnostics].map((each) => withHabit(each, this.sources.get(each.labels[0].span.file) ?? ""));
    return all.sort(({ labels: [{ span: a }] }, { labels: [{ span: b }] }) => rank(a) - rank(b) || a.start - b.start);
  }

  /** Checks part of a declaration. What follows from a syntax error in it is not worth reporting. */
  within<Result>(node: Syntax.Declaration, check: () => Result): Result {
    const muted = this.#muted;
    this.#muted = node.damaged === true;
    const result = check();
    this.#muted = muted;
    return result;
  }

  /** No name in a policy has a `$`, so a suffixed id cannot collide with one. */
  claimId(name: string): string {
    const count = (this.#namesakes.get(name) ?? 0) + 1;
    this.#namesakes.set(name, count);
    return count === 1 ? name : `${name}$${count}`;
  }

  /**
   * Takes over earlier work on an import, if checking it now would give the same. That is so for the first import of
   * a file that has no error so far, is not imported back, and declares none of the same names, which decide the ids.
   */
  adopt(source: Source): Module | undefined {
    if (this.modules.size > 1 || this.failed) return undefined;
    const other = this.passes.checkAlone?.(source);
    if (!other || this.loading.some((path) => other.modules.has(path))) return undefined;
    if ([...this.#namesakes.keys()].some((name) => other.#namesakes.has(name))) return undefined;
    // In the middle of a declaration, the import's depth would count towards that declaration's.
    if (this.#depth + other.#deepest > MAX_DEPENDENCY_DEPTH) return undefined;
    this.#deepest = Math.max(this.#deepest, this.#depth + other.#deepest);
    for (const module of other.modules.values()) module.compilation = this;
    addAll(this.modules, other.modules);
    addAll(this.sources, other.sources);
    addAll(this.#namesakes, other.#namesakes);
    this.tables.include(other.tables);
    for (const declaration of other.declarations) this.declarations.push(declaration);
    return this.modules.get(source.path);
  }

  read(specifier: string, span: Span): Source | undefined {
    try {
      return this.#resolver.resolve(specifier, span.file);
    } catch (error) {
      this.report(unresolvedImport(span, specifier, messageOf(error)));
      return undefined;
    }
  }

  /** Whether some other policy imports this name from a file. */
  isImportedElsewhere(name: string, path: string): boolean {
    const isThatFile = ({ value, span }: Syntax.StringLiteral): boolean => {
      try {
        return this.#resolver.resolve(value, span.file).path === path;
      } catch {
        return false;
      }
    };
    this.#neighbours ??= this.#resolver.neighbours?.(path) ?? [];
    return this.#neighbours
      .filter((source) => source.path !== path && source.text.includes(name))
      .flatMap((source) => this.passes.parse(source.path, source.text).file.declarations)
      .some(
        (node) => node.kind === "import" && node.names.some((it) => it.name.text === name) && isThatFile(node.from),
      );
  }

  /** Reads a JSON or YAML file and gives it to `use`, which may throw to refuse it. */
  readJson<Result>(
    { value: specifier, span }: { value: string; span: Span },
    use: (json: Json) => Result,
  ): Result | undefined {
    const source = this.read(specifier, span);
    if (!source) return undefined;
    const text = normalizeSource(source.text);
    this.sources.set(source.path, text);
    try {
      return use(isYamlPath(specifier) ? parseYaml(text) : JSON.parse(text));
    } catch (error) {
      this.report(invalidJson(span, specifier, messageOf(error)));
      return undefined;
    }
  }

  /** Goes one level down. Depth is counted through every `let` and declaration, as later passes follow those. */
  descend<Result>(span: Span, check: () => Result): Result {
    this.#depth++;
    this.reach(0, span);
    const result = check();
    this.#depth--;
    return result;
  }

  /** Notes the use, at the current depth, of something that is `height` levels deep itself. */
  reach(height: number, span: Span): void {
    this.#deepest = Math.max(this.#deepest, this.#depth + height);
    if (this.#deepest <= MAX_DEPENDENCY_DEPTH || this.#tooDeep) return;
    this.report(tooDeep(span, MAX_DEPENDENCY_DEPTH));
    this.#tooDeep = true;
  }

  measure<Result>(check: () => Result): { result: Result; height: number } {
    const outer = this.#deepest;
    this.#deepest = this.#depth;
    const result = check();
    const height = this.#deepest - this.#depth;
    this.#deepest = outer;
    return { result, height };
  }
}
