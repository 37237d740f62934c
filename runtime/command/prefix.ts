import { Arguments, type Option } from "./arguments.ts";
import { type ArgumentPattern, either, fitArguments, fitWord } from "./command-patterns.ts";
import { Names } from "./glob.ts";
import { expandHome, resolvePath } from "./paths.ts";
import type { Program } from "./programs.ts";
import type { Fit } from "./unknown.ts";

const isPath = (word: string): boolean => /^(\/|(~|\.\.?)(\/|$))/.test(word);

/** `--no-verify`, and what a program may take for it, down to `--no-v`. */
function spellingsOf(name: string, { spellings }: Program): string[] {
  const names = [name];
  for (let end = name.length - 1; name[1] === "-" && end > 3; end--) {
    if (name[end] !== "-" && !spellings.has(name.slice(0, end))) names.push(name.slice(0, end));
  }
  return names;
}

/** The words of a `deny` or `confirm` after its program, read just as the program would read them. */
export class Prefix {
  /** An option that is not declared may or may not take the word after it, so there can be two readings. */
  readonly #readings: readonly ArgumentPattern[];
  /** Paths count wherever they stand, and however they are written. */
  readonly #paths: readonly string[];

  constructor(program: Program, words: readonly string[]) {
    const { options, written, subcommands, possibleValues, program: deepest } = new Arguments(program, words);
    const read = (joinsValues: boolean): ArgumentPattern => {
      const wantedValue = ({ name, value, next }: Option): Names | undefined => {
        const text = value ?? (joinsValues && !deepest.spellings.has(name) ? next : undefined);
        return text === undefined ? undefined : Names.only(text);
      };
      return {
        operands: written.flatMap((word, index) =>
          isPath(word) || (joinsValues && possibleValues?.has(index)) ? [] : Names.only(subcommands[index] ?? word),
        ),
        flags: options
          .filter(({ bundle }) => !bundle)
          .map((option) => ({ names: spellingsOf(option.name, deepest), value: wantedValue(option) })),
      };
    };
    this.#readings = possibleValues ? [read(false), read(true)] : [read(false)];
    this.#paths = written.filter(isPath);
  }

  fit(args: Arguments, folders: readonly string[], home: string): Fit {
    let fit = this.#readings.reduce<Fit>((best, reading) => either(best, fitArguments(reading, args)), "no");
    for (const path of fit === "no" ? [] : this.#paths) {
      let found: Fit = "no";
      for (const folder of folders) {
        const wanted = Names.only(resolvePath(folder, expandHome(path, home)).text);
        for (const word of args.written) found = either(found, fitWord(wanted, resolvePath(folder, word).text));
      }
      if (found !== "yes" && fit !== "no") fit = found;
    }
    return fit;
  }
}
