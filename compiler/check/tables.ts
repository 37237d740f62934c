import type { Span } from "../../grammar/diagnostic.ts";
import type * as Syntax from "../../grammar/syntax.ts";
import type { Field, Shape } from "../../runtime/shape.ts";
import type { Declaration } from "../ir/program.ts";
import type { Scope } from "./scope.ts";
import { Types } from "./types.ts";

/** Something that a name can stand for. */
export interface Definition {
  readonly kind: Declaration["kind"] | "let" | "parameter" | "field";
  readonly name: string;
  /** Where the name is declared; absent for what the language supplies, such as `cmd`. */
  readonly span?: Span;
  readonly doc?: string;
  /** The type of its value, or of a function's result. */
  type?: Shape;
  used?: boolean;
}

export function addAll<Key, Value>(to: Map<Key, Value>, from: ReadonlyMap<Key, Value>): void {
  for (const [key, value] of from) to.set(key, value);
}

/** What the checker learnt, for editors. It is filled in as far as possible even when there are errors. */
export class Tables {
  readonly files = new Map<string, Syntax.SourceFile>();
  /** What is visible at the top level of each file. */
  readonly fileScopes = new Map<string, Scope>();
  /** What each name stands for, where it is declared and where it is used. */
  readonly symbols = new Map<Syntax.Node, Definition>();
  /** The type of each expression, after narrowing. */
  readonly expressions = new Map<Syntax.Expr, Shape>();
  /** What is visible at each bare name, known or not. */
  readonly scopes = new Map<Syntax.Expr, Scope>();
  readonly fields = new Map<Field, Definition>();
  readonly types = new Types();

  include(other: Tables): void {
    addAll(this.files, other.files);
    addAll(this.fileScopes, other.fileScopes);
    addAll(this.symbols, other.symbols);
    addAll(this.expressions, other.expressions);
    addAll(this.scopes, other.scopes);
    addAll(this.fields, other.fields);
    this.types.include(other.types);
  }
}
