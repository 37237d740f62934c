import { globMatches, withoutBrackets } from "../values/glob.ts";
import { memoize } from "../values/memoize.ts";

export const hasWildcard = (text: string): boolean => text.includes("*") || text.includes("?");

export const isGlob = (text: string): boolean => /[*?]|\[[^[]+\]/.test(text);

/**
 * Whether the shell could expand a glob to this name. A bracket counts as any one character. A leading dot must be
 * written, and so must the signs that start no real file's name but give a word a meaning, as in Git's `+main`.
 */
export const mayExpandTo = (glob: string, name: string): boolean =>
  (name[0] === glob[0] || !/^[.+:]/.test(name)) && globMatches(withoutBrackets(glob), name);

/** What must hold at the two ends of a text for a glob such as `*.log` to match. It rules out most texts at once. */
interface Glob {
  readonly text: string;
  /** Character codes, or 0 for a wildcard. */
  readonly first: number;
  readonly last: number;
}

const codeOf = (character = "*"): number => ("*?".includes(character) ? 0 : character.charCodeAt(0));

export const ANY_INITIAL = -1;

/** One bit for a name's first character. Where two sets of them share none, no name is in both. */
export const initialOf = (name: string): number => (name[0] === "." ? 1 : 1 << name.charCodeAt(0));

/** A choice of names, each of which may hold `*` and `?`. */
export class Names {
  initials = 0;
  readonly #exact = new Set<string>();
  readonly #globs: Glob[] = [];

  /** Reads `a|b|c*`. */
  static parse(text: string): Names {
    const names = new Names();
    for (const name of text.split("|")) {
      names.initials |= name[0] === "*" || name[0] === "?" ? ANY_INITIAL : initialOf(name);
      if (hasWildcard(name)) names.#globs.push({ text: name, first: codeOf(name[0]), last: codeOf(name.at(-1)) });
      else names.#exact.add(name);
    }
    return names;
  }

  static only(name: string): Names {
    const names = new Names();
    names.#exact.add(name);
    names.initials = initialOf(name);
    return names;
  }

  has(text: string): boolean {
    if ((this.initials & initialOf(text)) === 0) return false;
    if (this.#exact.has(text)) return true;
    if (this.#globs.length === 0) return false;
    const first = text.charCodeAt(0);
    const last = text.charCodeAt(text.length - 1);
    for (const glob of this.#globs) {
      if (
        (glob.last === 0 || glob.last === last) &&
        (glob.first === 0 || glob.first === first) &&
        globMatches(glob.text, text)
      )
        return true;
    }
    return false;
  }

  /** Whether a glob on the line could expand to one of the names. */
  meets(glob: string): boolean {
    return [...this.#exact, ...this.#globs.map(({ text }) => text)].some((name) => mayExpandTo(glob, name));
  }
}

/** Joins a list of patterns or names into one key. The compiler does so for constants, which are then found at once. */
export const SEPARATOR = "\0";

export const memoizeList = <Result>(compute: (texts: readonly string[]) => Result): ((key: string) => Result) =>
  memoize((key) => compute(key === "" ? [] : key.split(SEPARATOR)));
