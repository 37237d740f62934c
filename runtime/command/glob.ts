import { globMatches, withoutBrackets } from "../values/glob.ts";

export const isGlob = (text: string): boolean => /[*?]|\[[^[]+\]/.test(text);

/**
 * Whether the shell could expand a glob to this name. A bracket counts as any one character. A leading dot must be
 * written, and so must the signs that start no real file's name but give a word a meaning, as in Git's `+main`.
 */
export const mayExpandTo = (glob: string, name: string): boolean =>
  (name[0] === glob[0] || !/^[.+:]/.test(name)) && globMatches(withoutBrackets(glob), name);

const STAR = 42;
const QUESTION_MARK = 63;

/** Rules out most texts for a glob such as `*.log` without a search. */
function mayEndAlike(glob: string, text: string): boolean {
  const last = glob.charCodeAt(glob.length - 1);
  return last === STAR || last === QUESTION_MARK || last === text.charCodeAt(text.length - 1);
}

/** A choice of names, each of which may hold `*` and `?`. */
export class Names {
  readonly #exact = new Set<string>();
  readonly #globs: string[] = [];

  /** Reads `a|b|c*`. */
  static parse(text: string): Names {
    const names = new Names();
    for (const name of text.split("|")) {
      if (/[*?]/.test(name)) names.#globs.push(name);
      else names.#exact.add(name);
    }
    return names;
  }

  static only(name: string): Names {
    const names = new Names();
    names.#exact.add(name);
    return names;
  }

  has(text: string): boolean {
    if (this.#exact.has(text)) return true;
    for (const glob of this.#globs) if (mayEndAlike(glob, text) && globMatches(glob, text)) return true;
    return false;
  }

  /** Whether a glob on the line could expand to one of the names. */
  meets(glob: string): boolean {
    return [...this.#exact, ...this.#globs].some((name) => mayExpandTo(glob, name));
  }
}
