import type { Json, Scalar } from "../../runtime/json.ts";

/** A piece of JavaScript. Only its type is exported, so policy text has no way to become code. */
class Js {
  readonly #text: string;

  constructor(text: string) {
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }
}

export type { Js };

type Hole = Js | Scalar;

function quote(hole: Hole): string {
  if (hole instanceof Js) return hole.toString();
  if (typeof hole === "string" && /^[\w .]*$/.test(hole)) return `"${hole}"`;
  // Parentheses keep `a - -1` from reading as a decrement.
  if (typeof hole === "number" && hole < 0) return `(${hole})`;
  return JSON.stringify(hole).replace(/[\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`);
}

/** A code template. Anything in a hole that is not already code is written as a literal. */
export function js(parts: TemplateStringsArray, ...holes: Hole[]): Js {
  let text = parts[0] as string;
  for (let at = 0; at < holes.length; at++) text += quote(holes[at] as Hole) + parts[at + 1];
  return new Js(text);
}

const COMMA = js`, `;
const LINE_BREAK = js`\n`;

export const join = (pieces: readonly Hole[], separator: Js = COMMA): Js =>
  new Js(pieces.map(quote).join(separator.toString()));

/** One statement a line. Indentation is added when the module is printed. */
export const lines = (statements: readonly Js[]): Js => join(statements, LINE_BREAK);

export const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** Letters from a policy's names are kept, so that the output reads well. */
const stemOf = (hint: string): string => hint.replace(/\W/g, "").replace(/^\d+/, "").slice(0, 40) || "value";

export const identifier = (hint: string, serial: number): Js => new Js(`${stemOf(hint)}_${serial}`);

/** Makes names that no other has. */
export class Names {
  readonly #serials = new Map<string, number>();

  fresh(hint: string): Js {
    const stem = this.#serials.has(hint) ? hint : stemOf(hint);
    const serial = (this.#serials.get(stem) ?? 0) + 1;
    this.#serials.set(stem, serial);
    return new Js(`${stem}_${serial}`);
  }
}

/** A name that the compiler itself chose, such as a runtime function's. */
export function trustedName(name: string): Js {
  if (!IDENTIFIER.test(name)) throw new TypeError(`${JSON.stringify(name)} is not an identifier`);
  return new Js(name);
}

/** Code that a trusted generator has already quoted, such as Ajv's standalone output. */
export const trustedCode = (code: string): Js => new Js(code);

/** No dot may follow a number, which a policy can put here in code that then never runs. */
export const member = (object: Js, key: string): Js =>
  IDENTIFIER.test(key) && !/^\d/.test(String(object)) ? js`${object}.${new Js(key)}` : js`${object}[${key}]`;

/** A key in an object literal. `__proto__` is computed, so that it stays data. */
export function propertyKey(key: string): Js {
  if (key === "__proto__") return js`[${key}]`;
  return IDENTIFIER.test(key) ? new Js(key) : js`${key}`;
}

/** An object literal; entries whose value is `undefined` are left out. */
export function record(entries: Readonly<Record<string, Hole | undefined>>): Js {
  const pairs = Object.entries(entries).flatMap(([key, value]) =>
    value === undefined ? [] : [js`${propertyKey(key)}: ${value}`],
  );
  return pairs.length === 0 ? js`{}` : js`{ ${join(pairs)} }`;
}

/** The literal for JSON data. */
export function data(value: Json | object): Js {
  if (typeof value !== "object" || value === null) return js`${value}`;
  if (Array.isArray(value)) return js`[${join(value.map(data))}]`;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return record(Object.fromEntries(entries.map(([key, item]) => [key, data(item)])));
}

/** A one-line comment. Nothing in the text can end it. */
export const comment = (text: string): Js => new Js(`// ${text.replace(/[^\x20-\x7e]|[{}@#]/g, "?")}`);

/** A name, or an expression that is wholly in parentheses, for a place where it needs none. */
export function bare(expression: Js): Js {
  const text = expression.toString();
  return text.startsWith("(") && text.endsWith(")") ? new Js(text.slice(1, -1)) : expression;
}
