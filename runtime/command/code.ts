import { Names } from "./glob.ts";
import { memoize } from "./memo.ts";
import { quoteArgv } from "./quote.ts";
import { UNKNOWN } from "./unknown.ts";

const TOKEN =
  /\b(?:[fFrRbB]{1,2})(?=['"])|"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|(['"`])(?:(?!\1)[^\\\n]|\\.){0,4096}\1|[\w$]+|[^ \t\r]/g;
const HOME =
  /(?:require\(['"](?:node:)?os['"]\)|os)\.homedir\(\)|(?:pathlib\.)?Path\.home\(\)|Dir\.home|process\.env\.HOME|(?:os\.)?(?:environ(?:\.get)?|getenv|\$?ENV)[[({]['"]?HOME['"]?[\])}]/g;
/** Names and signs that pass a path or a command line on unchanged. */
const TRANSPARENT =
  /^(?:os|path|pathlib|Path|File|Dir|str|join|resolve|expanduser|expand_path|abspath|glob|shlex|split|[frbFRB]{1,2}|[.+()[\]\n])$/;
const MAX_ARGUMENT_TOKENS = 256;

const isString = (token = ""): boolean => token.length > 1 && /^['"`]/.test(token);

/** Reads `open w*|a*`: the function's names, then what its second argument must be. */
const parseCallee = /* @__PURE__ */ memoize((text) => text.split(" ").map(Names.parse));

/**
 * Finds calls in a short program in Python, JavaScript, Ruby, Perl or the like. It follows literals, and variables
 * that are assigned one once; any other value is unknown.
 */
export class Code {
  readonly #tokens: readonly string[];
  readonly #variables = new Map<string, string>();

  constructor(text: string) {
    const tokens = text.replace(HOME, "'~'").match(TOKEN) ?? [];
    this.#tokens = tokens;
    tokens.forEach((name, index) => {
      const next = tokens[index + 1];
      if (next !== "=" && next !== "in" && next !== "of" && !(next === "+" && tokens[index + 2] === "=")) return;
      const isFirst = next === "=" && !this.#variables.has(name);
      this.#variables.set(name, isFirst ? this.#arguments(index + 2)[0]?.join("/") || UNKNOWN : UNKNOWN);
    });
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

  /** The arguments that start at a token. Each is a list of pieces: the items of a list, or the parts of a path. */
  #arguments(start: number): string[][] {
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
    return (
      (isMember ? undefined : this.#variables.get(token)) ??
      (TRANSPARENT.test(token) && !this.#isFree(index) ? "" : UNKNOWN)
    );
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

  /** The arguments of each call. `.name` is a method whose receiver is the argument, and `^name` is no method. */
  #calls(callees: readonly string[]): string[][][] {
    const calls: string[][][] = [];
    const patterns = callees.map(parseCallee);
    this.#tokens.forEach((token, index, tokens) => {
      const next = tokens[index + 1];
      const isBacktick = token[0] === "`" && isString(token);
      if (!isBacktick && !(/^\w/.test(token) && (next === "(" || next === "glob" || isString(next)))) return;
      const isMethod = tokens[index - 1] === ".";
      for (const [names, second] of patterns) {
        if (isBacktick) {
          if (names?.has("`")) calls.push([[this.#string(index)]]);
        } else if (isMethod && names?.has(`.${token}`)) calls.push([this.#receiver(index - 1)]);
        else if (names?.has(token) || names?.has(isMethod ? `${tokens[index - 2]}.${token}` : `^${token}`)) {
          const found = this.#arguments(index + (next === "(" ? 2 : 1));
          if (!second || second.has(found[1]?.[0] ?? "")) calls.push(found);
        }
      }
    });
    return calls;
  }

  firstArguments(callees: readonly string[], home: string): string[] {
    return this.#calls(callees).map(([first = []]) =>
      first
        .join("/")
        .replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => home)
        .replace(/\$\w+/g, UNKNOWN),
    );
  }

  /** A first argument that is one string is a line. Literal words after it are its argv; options are left out. */
  commandLines(callees: readonly string[]): string[] {
    return this.#calls(callees).map(([[line = "", ...words] = [], ...rest]) => {
      const argv = [...words, ...rest.filter(([first]) => first?.[0] !== UNKNOWN).flat()].filter(
        (word): word is string => Boolean(word),
      );
      return `${line} ${quoteArgv(argv)}`;
    });
  }
}
