import type { Span } from "../../grammar/diagnostic.ts";
import type { RuntimeName } from "../builtins/index.ts";
import { type Declaration, type Declarations, indexDeclarations, type Program } from "../ir/program.ts";
import { type Js, js, Names, trustedName } from "./js.ts";

export type { RuntimeName };

export interface EmitOptions {
  /** Off only to test the optimiser against. */
  readonly optimize: boolean;
  /** Without it, `repair` and `guard` accept only what is already valid, and bundles are smaller. */
  readonly repair: boolean;
  /** No other code runs in the realm, and all input is parsed JSON. Only an interpreter gains by knowing that. */
  readonly sealed?: boolean;
}

export interface ModuleText {
  /** Statements that declare every export's `local`, given the `runtime` names in scope. */
  readonly body: string;
  readonly runtime: readonly RuntimeName[];
  /** For each line of the body, the source that it came from. */
  readonly origins: readonly (Span | undefined)[];
}

const ORIGIN_MARK = "//@origin ";

/** Collects a generated module's top-level definitions and the runtime names that they use. */
export class ModuleBuilder {
  readonly options: EmitOptions;
  readonly #declarations: Declarations;
  readonly #runtime = new Set<RuntimeName>();
  readonly #defined = new Map<string, Js>();
  readonly #definitions: Js[] = [];
  readonly #origins: Span[] = [];
  readonly #names = new Names();

  constructor(program: Pick<Program, "declarations">, options: EmitOptions) {
    this.options = options;
    this.#declarations = indexDeclarations(program.declarations);
  }

  declaration(id: string): Declaration {
    return this.#declarations.declaration(id);
  }

  runtime(name: RuntimeName): Js {
    this.#runtime.add(name);
    return trustedName(name);
  }

  /** A name that nothing else in the module has. */
  fresh(hint: string): Js {
    return this.#names.fresh(hint);
  }

  /** Writes a top-level definition once per key. Its name exists before its text, so it may be recursive. */
  define(key: string, hint: string, write: (name: Js) => Js): Js {
    let name = this.#defined.get(key);
    if (!name) {
      name = this.fresh(hint);
      this.#defined.set(key, name);
      const definition = write(name);
      this.#definitions.push(definition);
    }
    return name;
  }

  /** Writes a top-level definition that nothing else will ask for. */
  add(hint: string, write: (name: Js) => Js): Js {
    return this.define(`unique ${this.#defined.size}`, hint, write);
  }

  /** A top-level `const`, shared by everything that asks for the same value. */
  constant(hint: string, value: Js): Js {
    return this.define(`const ${value}`, hint, (name) => js`const ${name} = ${value};`);
  }

  /** A line of its own, saying where the lines after it in this definition came from. It is not printed. */
  origin(span: Span): Js {
    return js`//@origin ${this.#origins.push(span) - 1}`;
  }

  print(): ModuleText {
    const printed: string[] = [];
    const origins: (Span | undefined)[] = [];
    for (const definition of this.#definitions) {
      let depth = 0;
      let origin: Span | undefined;
      for (const line of `${definition}\n`.split("\n")) {
        const text = line.trim();
        if (text.startsWith(ORIGIN_MARK)) {
          origin = this.#origins[Number(text.slice(ORIGIN_MARK.length))];
          continue;
        }
        const first = text[0];
        const last = text[text.length - 1];
        if (depth > 0 && (first === "}" || first === "]")) depth--;
        printed.push(text && "  ".repeat(depth) + text);
        origins.push(origin);
        if (last === "{" || last === "[") depth++;
      }
    }
    return { body: printed.join("\n"), runtime: [...this.#runtime].sort(), origins };
  }
}
