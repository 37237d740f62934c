import { fits } from "../../runtime/agent/patterns.ts";
import type { Field, ObjectShape, Shape } from "../../runtime/shape.ts";
import { IDENTIFIER } from "../code/js.ts";
import type { Agent } from "../ir/agent.ts";
import { culpritsOf } from "../ir/culprits.ts";
import { reachedFrom } from "../ir/hash.ts";
import { type Declaration, type Extern, indexDeclarations, type Program, type Ruleset } from "../ir/program.ts";
import { type Declarations, declarationsOf, definition, hasDefaults } from "../ir/shapes.ts";
import { mayBeAbsent, mayBeOmitted } from "../shapes.ts";

/** `output` has its defaults filled in; in `input` they may be absent. */
type Form = "input" | "output";

const key = (name: string): string => (IDENTIFIER.test(name) ? name : JSON.stringify(name));

const indent = (text: string): string => text.replace(/^/gm, "  ");

const generic = (name: string, types: readonly string[]): string =>
  types.length > 0 ? `shield.${name}<${types.join(", ")}>` : `shield.${name}`;

/** The type of every text that has anything at all between these parts. */
function templateType(parts: readonly string[]): string {
  const escaped = parts.map((part) => JSON.stringify(part).slice(1, -1).replace(/[`$]/g, "\\$&"));
  return `\`${escaped.join(`\${string}`)}\``;
}

/** Nothing in the text can end the comment. */
function docComment(doc: string | undefined): string {
  if (!doc) return "";
  const lines = doc.replaceAll("*/", "*\\/").split(/\r\n|[\n\r\u2028\u2029]/);
  return lines.length === 1
    ? `/** ${lines[0]} */\n`
    : `/**\n${lines.map((line) => ` * ${line}`.trimEnd()).join("\n")}\n */\n`;
}

class DeclarationWriter {
  readonly #declarations: readonly Declaration[];
  readonly #module: Declarations;
  readonly #locals = new Map<string, string>();
  readonly #taken = new Set<string>();
  readonly #statements: string[] = [];
  readonly #written = new Set<string>();
  /** Local names by the name that they are exported as. */
  readonly #types = new Map<string, string>();

  constructor(program: Program) {
    this.#declarations = program.declarations;
    this.#module = declarationsOf(program.declarations);
  }

  /** No reserved word starts with a capital, so only other names need a `$`. */
  #local(id: string, name: string): string {
    let local = this.#locals.get(id);
    if (local === undefined) {
      local = name.replace(/\W/g, "_").replace(/^(?![A-Z])/, "$");
      while (this.#taken.has(local)) local += "_";
      this.#taken.add(local);
      this.#locals.set(id, local);
    }
    return local;
  }

  #named(ref: string, wanted: Form): string {
    const { name, shape, doc } = definition(this.#module, ref);
    const form = wanted === "input" && hasDefaults(this.#module, shape) ? "input" : "output";
    const title = form === "input" ? `${name}Input` : name;
    const local = this.#local(`${form} ${ref}`, title);
    if (!this.#written.has(local)) {
      this.#written.add(local);
      if (!this.#types.has(title)) this.#types.set(title, local);
      this.#statements.push(`${docComment(doc)}type ${local} = ${this.#type(shape, form)};`);
    }
    return local;
  }

  #type(shape: Shape | undefined, form: Form): string {
    if (!shape) return "unknown";
    switch (shape.kind) {
      case "any":
        return "unknown";
      case "bool":
        return "boolean";
      case "null":
      case "number":
      case "string":
        return shape.kind;
      case "literal":
        return JSON.stringify(shape.value);
      case "list":
        return shape.item.kind === "union"
          ? `(${this.#type(shape.item, form)})[]`
          : `${this.#type(shape.item, form)}[]`;
      case "union":
        return shape.options.map((option) => this.#type(option, form)).join(" | ") || "never";
      case "object":
        return this.#object(shape, form);
      case "named":
        return this.#named(shape.ref, form);
    }
  }

  #object({ fields, rest }: ObjectShape, form: Form): string {
    const isOptional = (field: Field): boolean => (form === "input" ? mayBeOmitted(field) : mayBeAbsent(field));
    const members = fields.map(
      (field) =>
        `${docComment(field.doc)}${key(field.name)}${isOptional(field) ? "?" : ""}: ${this.#type(field.shape, form)};`,
    );
    // TypeScript wants an index signature to cover the declared fields too.
    if (rest) members.push(`[key: string]: ${fields.length > 0 ? "unknown" : this.#type(rest, form)};`);
    return `{\n${indent(members.join("\n") || "[key: string]: never;")}\n}`;
  }

  #valueType(declaration: Declaration): string {
    if (declaration.kind === "contract") {
      const forms = new Set([this.#named(declaration.id, "output"), this.#named(declaration.id, "input")]);
      return `shield.Contract<${[...forms].join(", ")}>`;
    }
    const host = this.#hostType(declaration);
    if (declaration.kind === "agent")
      return generic("Agent", [...this.#agentTypes(declaration), this.#ruleType(declaration), ...host]);
    if (declaration.kind !== "ruleset") return generic("CommandPolicy", host);
    const [proposal, state] = declaration.params;
    const types = [
      this.#type(proposal?.shape, "output"),
      this.#type(state?.shape, "input"),
      this.#ruleType(declaration),
    ];
    return generic(this.#admitsNull(state?.shape) ? "Ruleset" : "StatefulRuleset", [...types, ...host]);
  }

  /** A state that is left out is `null`. */
  #admitsNull(shape: Shape | undefined): boolean {
    if (shape?.kind === "named") return this.#admitsNull(definition(this.#module, shape.ref).shape);
    if (shape?.kind === "union") return shape.options.some((option) => this.#admitsNull(option));
    return !shape || shape.kind === "any" || shape.kind === "null";
  }

  #ruleType(root: Ruleset | Agent): string {
    const { names, prefixes } = culpritsOf(root, this.#declarations);
    // Text that cannot be repaired is blamed on the proposal, and a tool guard has a store that may fail.
    const more =
      root.kind === "agent"
        ? ["store"]
        : root.params
            .slice(0, 1)
            .filter(({ shape }) => !shape)
            .map(({ name }) => name);
    const exact = [...new Set([...names, ...more])].map((name) => JSON.stringify(name));
    return [...exact, ...prefixes.map((prefix) => templateType([prefix, ""]))].join(" | ");
  }

  /** The extern functions that a declaration calls, if there are any. Others may be given beside them. */
  #hostType({ id }: Declaration): string[] {
    if (!this.#declarations.some(({ kind }) => kind === "extern")) return [];
    const externs = reachedFrom(indexDeclarations(this.#declarations), id).filter((it) => it.kind === "extern");
    const method = ({ name, params, result, doc }: Extern): string => {
      const typed = params.map((param) => `_${param.name}: ${this.#type(param.shape, "output")}`);
      // Quoted, `new` is a method and not a constructor.
      return `${docComment(doc)}${JSON.stringify(name)}(${typed.join(", ")}): ${this.#type(result, "input")};`;
    };
    return externs.length > 0 ? [`shield.Externs & {\n${indent(externs.map(method).join("\n"))}\n}`] : [];
  }

  /** Its state, and the arguments of each tool. */
  #agentTypes({ blocks, fallback = "deny" }: Agent): string[] {
    const states = new Set(blocks.flatMap(({ state }) => (state?.shape ? this.#type(state.shape, "input") : [])));
    const typed = blocks.filter(({ call }) => call?.shape);
    const entry = (pattern: string): string => {
      const block = typed.find(({ tools }) => tools?.some((other) => fits(pattern, other)));
      const type = this.#type(block?.call?.shape, "output");
      return `${pattern.includes("*") ? `[tool: ${templateType(pattern.split("*"))}]` : key(pattern)}: ${type};`;
    };
    const patterns = new Set([...blocks.flatMap(({ tools }) => tools ?? []), ...(fallback === "deny" ? [] : ["*"])]);
    const state = [...states].map((type) => (states.size > 1 ? `(${type})` : type)).join(" & ") || "unknown";
    return [state, `{\n${indent([...patterns].map(entry).join("\n"))}\n}`];
  }

  write(exported: readonly Declaration[]): string {
    // A contract's value and type share a name, so one export carries both.
    const values = exported.map((it) => ({ ...it, local: this.#local(`output ${it.id}`, it.name) }));
    for (const it of values)
      this.#statements.push(`${docComment(it.doc)}declare const ${it.local}: ${this.#valueType(it)};`);
    const rulesets = values
      .filter((it) => it.kind === "ruleset")
      .map((it) => `  readonly ${key(it.name)}: typeof ${it.local};\n`);
    for (const name of ["rulesets", ...values.map((it) => it.name)]) this.#types.delete(name);
    const specifier = (local: string, name: string): string => (local === name ? local : `${local} as ${key(name)}`);
    const specifiers = [
      ...values.map(({ local, name }) => specifier(local, name)),
      "rulesets",
      ...[...this.#types].map(([name, local]) => `type ${specifier(local, name)}`),
    ];
    return `${[
      'import type * as shield from "shieldlang/runtime";',
      ...this.#statements,
      `declare const rulesets: {\n${rulesets.join("")}};`,
      `export {\n${indent(specifiers.join(",\n"))},\n};`,
    ].join("\n\n")}\n`;
  }
}

/** The `.d.ts` of a built module. */
export function emitDeclarations(program: Program): string {
  const exported = program.declarations.filter(({ id }) => program.exports.includes(id));
  return new DeclarationWriter(program).write(exported);
}
