import type { Diagnostic, Span } from "../../grammar/diagnostic.ts";
import type * as Syntax from "../../grammar/syntax.ts";
import type { Shape } from "../../runtime/shape.ts";
import { duplicateName, misusedName, unknownName } from "../diagnostics/names.ts";
import { didYouMean } from "../diagnostics/suggest.ts";
import { describeKinds } from "../diagnostics/wording.ts";
import type { Declaration } from "../ir/program.ts";
import type { Compilation } from "./compilation.ts";
import { both, type Facts, NO_FACTS, type Read } from "./facts.ts";
import { type Global, NOUNS } from "./global.ts";
import type { Module } from "./module.ts";
import type { Definition } from "./tables.ts";
import type { Value } from "./typed.ts";
import type { Types } from "./types.ts";

export interface Variable {
  readonly definition: Definition;
  readonly value: Value & { readonly path: string };
  /** A `let` is evaluated where it is used, so that is where its optional reads need their guards. */
  readonly reads?: ReadonlySet<Read>;
  readonly height?: number;
}

interface Variables extends Variable {
  readonly outer?: Variables;
}

/** A tool's name or a label that is put to the session. */
export interface SessionName {
  readonly kind: "tool" | "label";
  readonly text: string;
  readonly span: Span;
}

/** Is told of each use of the session. An agent checks the names, and a function keeps them for its callers. */
export type SessionListener = (names: readonly SessionName[]) => void;

interface State {
  readonly module: Module;
  readonly variables?: Variables;
  readonly facts?: Facts;
  readonly place?: "test" | "agent";
  readonly onSession?: SessionListener;
  /** Collects the unguarded reads, which are otherwise errors. */
  readonly reads?: Set<Read>;
}

/** What is visible and what is known at one point of a policy. Immutable. */
export class Scope {
  readonly module: Module;
  readonly #state: State;

  constructor(state: State) {
    this.module = state.module;
    this.#state = state;
  }

  get compilation(): Compilation {
    return this.module.compilation;
  }

  get types(): Types {
    return this.compilation.tables.types;
  }

  get facts(): Facts {
    return this.#state.facts ?? NO_FACTS;
  }

  get inTest(): boolean {
    return this.#state.place === "test";
  }

  get inAgent(): boolean {
    return this.#state.place === "agent";
  }

  /** Absent where there can be no session. */
  get onSession(): SessionListener | undefined {
    return this.#state.onSession;
  }

  report(diagnostic: Diagnostic): void {
    this.compilation.report(diagnostic);
  }

  reportUnguarded(read: Read): void {
    if (this.#state.reads) this.#state.reads.add(read);
    else this.report(read.diagnostic);
  }

  /** Spelled out, so that every state has one layout, which keeps the whole check quick. */
  #but(changes: Partial<State>): Scope {
    const old = this.#state;
    const { variables = old.variables, facts = old.facts, place = old.place, reads = old.reads } = changes;
    const { onSession = old.onSession } = changes;
    return new Scope({ module: old.module, variables, facts, place, onSession, reads });
  }

  forTest(): Scope {
    return this.#but({ place: "test" });
  }

  forAgent(onSession: SessionListener): Scope {
    return this.#but({ place: "agent", onSession });
  }

  forFunction(onSession: SessionListener): Scope {
    return this.#but({ onSession });
  }

  collecting(reads: Set<Read>): Scope {
    return this.#but({ reads });
  }

  assuming(facts: Facts | undefined): Scope {
    return facts?.size ? this.#but({ facts: both(this.facts, facts) }) : this;
  }

  /** Adds a parameter or a loop variable; with a plain string, one that the language supplies. */
  with(name: string | Syntax.Name, type: Shape): Scope {
    if (typeof name === "string") {
      return this.bind({ definition: { kind: "parameter", name, type }, value: { type, path: name } });
    }
    const definition: Definition = { kind: "parameter", name: name.text, span: name.span, type };
    this.compilation.tables.symbols.set(name, definition);
    return this.bind({ definition, value: { type, path: pathOf(name) } });
  }

  bind(variable: Variable): Scope {
    return this.#but({ variables: { ...variable, outer: this.#state.variables } });
  }

  variable(name: string): Variable | undefined {
    let variable = this.#state.variables;
    while (variable && variable.definition.name !== name) variable = variable.outer;
    return variable;
  }

  /** Everything that a name can stand for here, innermost first. */
  visible(): Map<string, Definition> {
    const all: [string, Definition][] = [];
    for (let each = this.#state.variables; each; each = each.outer) all.push([each.definition.name, each.definition]);
    for (const [name, { global }] of this.module.entries) if (global) all.push([name, global.definition]);
    const visible = new Map<string, Definition>();
    for (const [name, definition] of all) if (!visible.has(name)) visible.set(name, definition);
    return visible;
  }

  /** Looks up a top-level name of one of these kinds, or reports why not. `others` are further names to suggest. */
  global(
    node: Syntax.Name | Syntax.ExprOf<"reference">,
    kinds: readonly [Declaration["kind"], ...Declaration["kind"][]],
    { noun = NOUNS[kinds[0]], others = [] }: { noun?: string; others?: Iterable<string> } = {},
  ): Global | undefined {
    const name = { text: node.kind === "name" ? node.text : node.name, span: node.span };
    const entry = this.module.entries.get(name.text);
    if (!entry) {
      const fitting = [...this.visible()].filter(([, { kind }]) => kinds.some((wanted) => wanted === kind));
      this.report(unknownName(name, noun, didYouMean(name.text, [...others, ...fitting.map(([text]) => text)])));
      return undefined;
    }
    entry.used = true;
    const { global } = entry;
    if (!global) return undefined;
    this.compilation.tables.symbols.set(node, global.definition);
    if (kinds.includes(global.node.kind)) return global;
    this.report(misusedName(name, NOUNS[global.node.kind], noun, global.node.name.span));
    return undefined;
  }

  /** The checked declaration of this name. Absent after an error, which has been reported. */
  declaration<Kind extends Declaration["kind"]>(
    name: Syntax.Name,
    kind: Kind,
  ): (Declaration & { kind: Kind }) | undefined {
    return this.global(name, [kind])?.checked(name.span)?.declaration as (Declaration & { kind: Kind }) | undefined;
  }
}

/** Tells apart variables of the same name. */
export const pathOf = (name: Syntax.Name): string => `${name.text}#${name.id}`;

export const describe = (shape: Shape, scope: Scope): string => describeKinds(scope.types.kinds(shape));

export const sourceAt = ({ start, end }: Span, scope: Scope): string =>
  scope.module.syntax.text.slice(start, end).replace(/\s+/g, " ");

export function checkUnique(names: readonly Syntax.Name[], scope: Scope): void {
  const seen = new Map<string, Syntax.Name>();
  for (const name of names) {
    const first = seen.get(name.text);
    if (first) scope.report(duplicateName(name, first.span));
    else seen.set(name.text, name);
  }
}
