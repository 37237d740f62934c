import type { Span } from "../../grammar/diagnostic.ts";
import type * as Syntax from "../../grammar/syntax.ts";
import { nodesAt } from "../../grammar/walk.ts";
import type { Shape } from "../../runtime/shape.ts";
import {
  duplicateName,
  importCycle,
  importsTooDeep,
  notDeclaredThere,
  reservedName,
  unused,
  unusedImport,
} from "../diagnostics/names.ts";
import { syntaxError } from "../diagnostics/syntax.ts";
import type { Declaration } from "../ir/program.ts";
import { ANY } from "../shapes.ts";
import type { Compilation, Source } from "./compilation.ts";
import { MAX_IMPORT_DEPTH } from "./compilation.ts";
import { Global, type NamedDeclaration, NOUNS } from "./global.ts";
import { Scope } from "./scope.ts";
import type { Definition } from "./tables.ts";
import { PRIMITIVES } from "./types.ts";

/** A name at the top level of a file. */
export interface Entry {
  readonly name: Syntax.Name;
  /** Absent when its declaration or import has an error, so that its uses raise no more. */
  global?: Global;
  readonly imported?: true;
  used?: boolean;
}

/** The kinds of declaration that a compiled policy offers. */
export const EXPORTED: readonly Declaration["kind"][] = ["ruleset", "contract", "commands", "agent"];

/** One file: its names, and the files that it imports. */
export class Module {
  /** The latest run that it is part of. */
  compilation: Compilation;
  readonly syntax: Syntax.SourceFile;
  readonly scope: Scope;
  readonly entries = new Map<string, Entry>();
  readonly imports: Module[] = [];
  readonly lets: Definition[] = [];
  /** Checks that need every type of the file to be complete. */
  readonly afterwards: ((definitions: ReadonlyMap<string, Shape>) => void)[] = [];
  readonly #globals: Global[] = [];

  private constructor(syntax: Syntax.SourceFile, compilation: Compilation) {
    this.compilation = compilation;
    this.syntax = syntax;
    this.scope = new Scope({ module: this });
  }

  /** Parses a file and checks all but its tests. */
  static load({ path, text }: Source, compilation: Compilation): Module {
    const { file, problems } = compilation.passes.parse(path, text);
    const module = new Module(file, compilation);
    compilation.modules.set(path, module);
    compilation.sources.set(path, file.text);
    compilation.tables.files.set(path, file);
    compilation.tables.fileScopes.set(path, module.scope);
    for (const problem of problems) compilation.report(syntaxError(problem));
    compilation.loading.push(path);
    module.#check();
    compilation.loading.pop();
    return module;
  }

  exports(): string[] {
    return this.#globals.filter(({ node }) => EXPORTED.includes(node.kind)).map(({ id }) => id);
  }

  /** Another file, checked. `span` is where this one asks for it. */
  import(specifier: string, span: Span): Module | undefined {
    const { compilation } = this;
    const { loading } = compilation;
    const source = compilation.read(specifier, span);
    if (!source) return undefined;
    if (loading.includes(source.path)) {
      compilation.report(importCycle(span, loading.slice(loading.indexOf(source.path))));
    } else if (loading.length > MAX_IMPORT_DEPTH) {
      compilation.report(importsTooDeep(span, MAX_IMPORT_DEPTH));
    } else {
      return compilation.modules.get(source.path) ?? compilation.adopt(source) ?? Module.load(source, compilation);
    }
    return undefined;
  }

  #check(): void {
    const { declarations } = this.syntax;
    // Every name is declared before any import is loaded, so the importing file's ids are its plain names.
    for (const node of declarations) {
      if (node.kind === "import")
        for (const { name, alias = name } of node.names) this.#add({ name: alias, imported: true });
      else if ("name" in node) this.#declare(node);
    }
    for (const node of declarations) {
      if (node.kind === "import") this.#link(node);
      if (node.kind !== "broken") continue;
      for (const name of node.names) if (!this.entries.has(name.text)) this.#add({ name });
    }
    for (const global of this.#globals) global.checked();
    const definitions = new Map(
      this.compilation.declarations.flatMap((each) => ("shape" in each ? [[each.id, each.shape] as const] : [])),
    );
    // No value can be checked against a type that is circular or unfinished.
    if (this.compilation.circular || this.compilation.gaveUp) return;
    for (const check of this.afterwards) check(definitions);
  }

  #add(entry: Entry): void {
    const first = this.entries.get(entry.name.text);
    if (first) this.compilation.report(duplicateName(entry.name, first.name.span));
    else this.entries.set(entry.name.text, entry);
  }

  #declare(node: NamedDeclaration): void {
    const { compilation } = this;
    const { kind, name } = node;
    const global = new Global(node, this);
    this.#globals.push(global);
    this.#add({ name, global });
    compilation.tables.symbols.set(name, global.definition);
    if (name.text === "rulesets" && EXPORTED.includes(kind)) {
      compilation.report(reservedName(name, "a compiled policy lists its rulesets under this name"));
    }
    if (kind !== "type" && kind !== "contract") return;
    if (PRIMITIVES.has(name.text)) compilation.report(reservedName(name, "it is a built-in type"));
    compilation.tables.types.define(global.id, () => global.checked()?.type ?? ANY);
  }

  #link({ names, from }: Syntax.Import): void {
    const other = this.import(from.value, from.span);
    if (!other) return;
    this.imports.push(other);
    for (const { name, alias = name } of names) {
      const theirs = other.entries.get(name.text);
      const ours = this.entries.get(alias.text);
      if (!theirs) this.compilation.report(notDeclaredThere(name, from.value, other.entries.keys()));
      if (!theirs?.global || ours?.name !== alias) continue;
      ours.global = theirs.global;
      this.compilation.tables.symbols.set(name, theirs.global.definition).set(alias, theirs.global.definition);
    }
  }
}

/** What to delete so that a name is no longer imported. */
function removalOf({ span }: Syntax.Name, file: Syntax.SourceFile): Span {
  const [, imported, { names, span: whole }] = nodesAt(file, span.start) as [
    unknown,
    Syntax.ImportedName,
    Syntax.Import,
  ];
  const at = names.indexOf(imported);
  const [before, after] = [names[at - 1], names[at + 1]];
  if (after) return { ...imported.span, end: after.span.start };
  return before ? { ...imported.span, start: before.span.end } : whole;
}

export function reportUnused({ entries, lets, syntax, compilation }: Module): void {
  // A file with no policy of its own is a library, whose declarations are there to be imported.
  const isLibrary = !syntax.declarations.some(
    ({ kind }) => kind !== "contract" && EXPORTED.some((each) => each === kind),
  );
  for (const { name, global, imported, used } of entries.values()) {
    if (used || !global || name.text.startsWith("_") || isLibrary) continue;
    if (!imported && EXPORTED.includes(global.node.kind)) continue;
    if (compilation.isImportedElsewhere(name.text, syntax.path)) continue;
    compilation.report(
      imported ? unusedImport(name, removalOf(name, syntax)) : unused(name.text, NOUNS[global.node.kind], name.span),
    );
  }
  for (const { name, span, used } of lets) {
    if (!used && span && !name.startsWith("_")) compilation.report(unused(name, "value", span));
  }
}
