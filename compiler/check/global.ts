import type { Span } from "../../grammar/diagnostic.ts";
import type * as Syntax from "../../grammar/syntax.ts";
import type { Pattern } from "../../runtime/shape.ts";
import { recursion } from "../diagnostics/names.ts";
import type { Declaration } from "../ir/program.ts";
import type { Module } from "./module.ts";
import type { SessionName } from "./scope.ts";
import type { Definition } from "./tables.ts";
import type { Value } from "./typed.ts";

export type NamedDeclaration = Extract<Syntax.Declaration, { readonly name: Syntax.Name }>;

/** A declaration's IR, with what is known of its value, of its result, or of the values of its type. */
export interface Checked extends Value {
  readonly declaration: Declaration;
  /** For a `const` that is a regular expression. */
  readonly pattern?: Pattern;
  /** For a `fn` that reads the session, itself or through another. */
  readonly sessionNames?: readonly SessionName[];
}

/** What each kind of declaration is called in a sentence. */
export const NOUNS: Readonly<Record<Declaration["kind"], string>> = {
  const: "constant",
  fn: "function",
  extern: "function",
  type: "type",
  contract: "contract",
  ruleset: "ruleset",
  commands: "command policy",
  agent: "agent",
};

/** A top-level declaration. It is checked when first needed, so the order of declarations does not matter. */
export class Global {
  readonly id: string;
  readonly name: string;
  readonly node: NamedDeclaration;
  readonly definition: Definition;
  readonly #module: Module;
  #done: { result: Checked; height: number } | undefined;

  constructor(node: NamedDeclaration, module: Module) {
    this.id = module.compilation.claimId(node.name.text);
    this.name = node.name.text;
    this.node = node;
    this.definition = { kind: node.kind, name: this.name, span: node.name.span, doc: node.doc };
    this.#module = module;
  }

  /** Absent if it cannot be checked, which has been reported. */
  checked(use: Span = this.node.name.span): Checked | undefined {
    const { compilation } = this.#module;
    if (!this.#done) {
      if (compilation.gaveUp) return undefined;
      const { checking } = compilation;
      if (checking.includes(this)) {
        const cycle = checking.slice(checking.indexOf(this)).map(({ name }) => name);
        compilation.circular = true;
        compilation.report(recursion(use, cycle));
        return undefined;
      }
      checking.push(this);
      this.#done = compilation.measure(() => compilation.descend(use, () => this.#check()));
      checking.pop();
      this.definition.type = this.#done.result.type;
      compilation.declarations.push(this.#done.result.declaration);
    }
    compilation.reach(this.#done.height, use);
    return this.#done.result;
  }

  #check(): Checked {
    const { id, name, node } = this;
    const declared = { id, name, ...(node.doc ? { doc: node.doc } : {}), span: node.span };
    const { compilation, scope } = this.#module;
    return compilation.within(node, () => compilation.passes.checkDeclaration(node, declared, scope));
  }
}
