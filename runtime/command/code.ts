import { memoize } from "../values/memoize.ts";
import { Names } from "./glob.ts";
import { LimitError } from "./limits.ts";
import { expandHome } from "./paths.ts";
import { quoteArgv } from "./quote.ts";
import { UNKNOWN } from "./unknown.ts";

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "g");

const TOKEN = /* @__PURE__ */ anyOf(
  /\b[fFrRbB]{1,2}(?=['"])/, // The prefix of a Python string.
  /"""[\s\S]*?(?:"""|$)|'{3}[\s\S]*?(?:'{3}|$)/, // A long string.
  /(['"`])(?:(?!\1)[^\\\n]|\\.)*\1/, // A string.
  /\\./, // An escape.
  /[\w$]+/, // A name or a number.
  /[^ \t\r]/, // A sign, or a line break.
);

/** How each language asks for the home folder. */
const HOME = /* @__PURE__ */ anyOf(
  /(?:require\(['"](?:node:)?os['"]\)|os)\.homedir\(\)/, // JavaScript
  /process\.env\.HOME/,
  /(?:pathlib\.)?Path\.home\(\)/, // Python
  /(?:os\.)?environ(?:\.get)?[[(]['"]HOME['"][\])]/,
  /(?:os\.)?getenv\(['"]HOME['"]\)/, // Python, PHP and Lua
  /Dir\.home/, // Ruby
  /ENV\[['"]HOME['"]\]/,
  /\$ENV\{['"]?HOME['"]?\}/, // Perl
);

/** Ruby's `%x(…)` and Perl's `qx{…}`, which are other ways to write backticks. */
const QUOTED_COMMAND = /(?:%|\bq)x(?:\(([^()`\n]*)\)|\{([^{}`\n]*)\}|\[([^[\]`\n]*)\]|\/([^/`\n]*)\/)/g;
/** Names that pass a path or a command line on unchanged. */
const TRANSPARENT_NAMES = /* @__PURE__ */ new Set([
  ...["path", "join", "resolve"], // JavaScript
  ...["os", "pathlib", "Path", "str", "expanduser", "abspath", "glob", "shlex", "split"], // Python
  ...["File", "Dir", "expand_path", "Pathname", "new"], // Ruby
]);
/** So do a string's prefix, and the signs that join or group. */
const TRANSPARENT_SIGN = /^(?:[frb]{1,2}|[.+()[\]\n])$/i;
const MAX_TOKENS = 20_000;
const MAX_ARGUMENT_TOKENS = 128;

const isString = (token = ""): boolean => token.length > 1 && `'"\``.includes(token[0] as string);

/** Each argument is a list of pieces: the items of a list, or the parts of a path. */
type Values = string[][];

interface Call {
  readonly values: Values;
  /** Its first argument is written as a list. */
  readonly takesList: boolean;
}

/** Reads `open w*|a*`: the function's names, then what its second argument must be. */
const parseCallee = /* @__PURE__ */ memoize((text) => text.split(" ").map(Names.parse));

/**
 * Finds calls in a short program in Python, JavaScript, Ruby, Perl or the like. It follows literals, and variables
 * that are assigned one once; any other value is unknown.
 */
export class Code {
  readonly #tokens: readonly string[];
  /** Where each call is, and the names that it goes by. */
  readonly #callSites: [index: number, spellings: string[]][] = [];
  readonly #variables = new Map<string, string>();
  /** The real name of each module or function that was imported under another. */
  readonly #imported = new Map<string, string>();

  constructor(text: string) {
    const tokens = text.replace(HOME, "'~'").replace(QUOTED_COMMAND, "`$1$2$3$4`").match(TOKEN) ?? [];
    this.#tokens = tokens;
    if (tokens.length > MAX_TOKENS) throw new LimitError(`has interpreted code of more than ${MAX_TOKENS} tokens`);
    tokens.forEach((name, index) => {
      const next = tokens[index + 1];
      if (name[0] === "`" && isString(name)) this.#callSites.push([index, ["`"]]);
      const isPassedEval = name === "eval" && tokens[index - 1] === "(" && next === ")";
      // Ruby needs no parentheses, as in `Pathname.new("a").rmtree`.
      const isChained = tokens[index - 1] === "." && tokens[index - 2] === ")";
      const isCall = isChained || next === "(" || next === "glob" || isString(next) || isPassedEval;
      if (isCall && /^\w/.test(name)) this.#callSites.push([index, this.#spellings(index)]);
      this.#noteImport(index);
      if (next !== "=" && next !== "in" && next !== "of" && !(next === "+" && tokens[index + 2] === "=")) return;
      const isFirst = next === "=" && !this.#variables.has(name);
      this.#variables.set(name, isFirst ? this.#arguments(index + 2)[0]?.join("/") || UNKNOWN : UNKNOWN);
    });
  }

  /** Reads `import a as b`, `const { a: b } = …` and `b = require("a")`. */
  #noteImport(index: number): void {
    const tokens = this.#tokens;
    const sign = tokens[index + 1];
    if (sign !== "as" && sign !== ":" && sign !== "=") return;
    const [name = "", , other = "", , module] = tokens.slice(index, index + 5);
    if (sign === "as" || (sign === ":" && /^[{,]$/.test(tokens[index - 1] ?? ""))) this.#imported.set(other, name);
    else if (other === "require" && isString(module))
      this.#imported.set(name, this.#string(index + 4).replace("node:", ""));
  }

  #spellings(index: number): string[] {
    const name = this.#tokens[index] as string;
    const isMethod = this.#tokens[index - 1] === ".";
    const written = isMethod ? (this.#tokens[index - 2] ?? "") : name;
    const names = [written, this.#imported.get(written) ?? written];
    return isMethod
      ? [`.${name}`, name, ...names.map((owner) => `${owner}.${name}`)]
      : [...names, ...names.map((it) => `^${it}`)];
  }

  #string(index: number): string {
    const token = this.#tokens[index] as string;
    const quotes = /^("""|''')/.test(token) ? 3 : 1;
    const hole = /^r?fr?$/i.test(this.#tokens[index - 1] ?? "") ? /\{[^{}]*\}/g : /[#$]\{(?!HOME\})[^{}]*\}/g;
    return token
      .slice(quotes, -quotes)
      .replace(hole, UNKNOWN)
      .replace(/\\(.)/g, (_, char: string) => (char === "n" ? "\n" : /[xu\d]/.test(char) ? UNKNOWN : char));
  }

  /** The arguments that start at a token. */
  #arguments(start: number): Values {
    let pieces = [""];
    const found = [pieces];
    let depth = 0;
    for (let index = start; index < this.#tokens.length; index++) {
      const token = this.#tokens[index] as string;
      if (index > start + MAX_ARGUMENT_TOKENS) return [[UNKNOWN]];
      if ("([{".includes(token)) depth++;
      if (")]}".includes(token) && --depth < 0) break;
      if (depth === 0 && (token === ";" || (token === "\n" && this.#tokens[start - 1] !== "("))) break;
      if (token === "," && depth === 0) {
        pieces = [""];
        found.push(pieces);
      } else if (token === "," || token === "/") pieces.push("");
      else if (isString(token)) pieces[pieces.length - 1] += this.#string(index);
      else if (this.#tokens[index + 1] !== "=" && token !== "=") pieces[pieces.length - 1] += this.#value(index);
    }
    return found.map((argument) => argument.map((piece) => (piece.length > 4096 ? UNKNOWN : piece)));
  }

  #value(index: number): string {
    const token = this.#tokens[index] as string;
    const isMember = this.#tokens[index - 1] === "." || this.#tokens[index + 1] === "(";
    const isTransparent = (TRANSPARENT_NAMES.has(token) || TRANSPARENT_SIGN.test(token)) && !this.#isFree(index);
    return (isMember ? undefined : this.#variables.get(token)) ?? (isTransparent ? "" : UNKNOWN);
  }

  /** A variable that is merely called `path` is not the module of that name. */
  #isFree(index: number): boolean {
    const next = this.#tokens[index + 1];
    return /^\w/.test(this.#tokens[index] as string) && next !== "." && next !== "(" && !isString(next);
  }

  /** What a method is called on: `"x"` in `Path("x").unlink()`. */
  #receiver(dot: number): string[] {
    let start = dot - 1;
    if (this.#tokens[start] !== ")") return [this.#variables.get(this.#tokens[start] ?? "") ?? UNKNOWN];
    for (let depth = 1; depth > 0 && start > Math.max(0, dot - MAX_ARGUMENT_TOKENS); ) {
      const token = this.#tokens[--start];
      depth += token === ")" ? 1 : token === "(" ? -1 : 0;
    }
    return this.#arguments(start + 1).flat();
  }

  /** `.name` is a method whose receiver is the argument, and `^name` is a function that is no method. */
  addCalls(callee: string, into: Call[]): void {
    const [names, second] = parseCallee(callee);
    for (const [index, spellings] of this.#callSites) {
      const spelling = spellings.find((it) => names?.has(it));
      if (spelling === undefined) continue;
      const next = this.#tokens[index + 1];
      const start = index + (next === "(" ? 2 : 1);
      let values: Values;
      if (spelling === "`") values = [[this.#string(index)]];
      else if (spelling[0] === ".") values = [this.#receiver(index - 1)];
      // A function that is passed on, as in `.then(eval)`, gets arguments that are not written.
      else values = next === ")" ? [[UNKNOWN]] : this.#arguments(start);
      // Perl's `open(FILE, "<", path)` is Python's `open(path, "r")`.
      const mode = values[1]?.[0] ?? "";
      if (values[2] && /^[<>]+$/.test(mode)) values = [values[2], [mode === "<" ? "r" : "w"]];
      if (!second || second.has(values[1]?.[0] ?? "")) into.push({ values, takesList: this.#tokens[start] === "[" });
    }
  }
}

export function callsIn(code: readonly Code[], callees: readonly string[]): Call[] {
  const calls: Call[] = [];
  for (const each of code) for (const callee of callees) each.addCalls(callee, calls);
  return calls;
}

/** A call's first argument, or each item if that is a list. */
export const firstArguments = ({ values: [first = []], takesList }: Call, home: string): string[] =>
  (takesList ? first : [first.join("/")]).map((text) =>
    expandHome(text.replace(/^\$(HOME\b|\{HOME\})/, "~"), home).replace(/\$\w+/g, UNKNOWN),
  );

/** A first argument that is one string is a line. Literal words after it are its argv; options are left out. */
export function commandLine({ values: [[line = "", ...words] = [], ...rest] }: Call, home: string): string {
  const argv = words.concat(...rest.filter(([first]) => first?.[0] !== UNKNOWN));
  return `${line} ${quoteArgv(argv.filter(Boolean).map((word) => expandHome(word, home)))}`;
}
