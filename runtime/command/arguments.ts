import { readFind } from "./find.ts";
import type { Program } from "./programs.ts";
import { type Fit, isUnknown, UNKNOWN } from "./unknown.ts";

export interface Option {
  readonly name: string;
  readonly value: string | undefined;
  /** What follows an option that is not declared to take a value, as in `-n x` or `-nx`, in case a rule asks for it. */
  readonly next?: string | undefined;
  /** A word such as `-rf`, whose letters follow as options of their own. */
  readonly bundle?: true;
}

/** A command's words, sorted into options and operands as its program would. */
export class Arguments {
  /** The deepest subcommand that is declared. */
  program: Program;
  readonly options: Option[] = [];
  readonly operands: string[] = [];
  /** The operands as they are written, which differs for `find`. */
  written: readonly string[] = this.operands;
  /** The declared subcommands by their own names. They are the first operands. */
  readonly subcommands: string[] = [];
  /** The operands that follow an undeclared option, and so may be its value. */
  possibleValues: Set<number> | undefined;
  /** The commands that are written among the arguments, as after `find -exec`. */
  readonly commands: string[][] = [];
  /** An unknown word stands where it could be an option. */
  unsure = false;

  constructor(program: Program, args: readonly string[]) {
    this.program = program;
    if (program.style === "find") readFind(args, this);
    else this.#read(args);
  }

  #read(args: readonly string[]): void {
    let ended = false;
    let undeclared = false;
    for (let index = 0; index < args.length; index++) {
      const word = args[index] as string;
      if (!ended && word === "--") {
        ended = true;
      } else if (
        !ended &&
        word.length > 1 &&
        (word[0] === "-" || (word[0] === "+" && this.program.style === "shell"))
      ) {
        index = this.#readOption(word[0] === "+" ? `-${word.slice(1)}` : word, args, index);
        const last = this.options.at(-1) as Option;
        undeclared = last.value === undefined && !this.program.spellings.has(last.name);
      } else if (index === 0 && this.program.style === "tar" && !isUnknown(word)) {
        for (const letter of word) index = this.#add(`-${letter}`, args, index);
      } else {
        if (!ended && word[0] === UNKNOWN) this.unsure = true;
        if (undeclared) this.possibleValues = (this.possibleValues ?? new Set()).add(this.operands.length);
        undeclared = false;
        this.#addOperand(word);
        ended ||= this.operands.length > (this.program.stops ?? args.length);
      }
    }
  }

  #addOperand(word: string): void {
    const subcommand = this.operands.length === this.subcommands.length && this.program.subcommand(word);
    if (subcommand) {
      this.program = subcommand;
      this.subcommands.push(subcommand.name);
    }
    this.operands.push(word);
  }

  /** Gives the index of the last word that the option uses. */
  #readOption(written: string, args: readonly string[], index: number): number {
    const { style, takes } = this.program;
    if (style === "cmdlet") return this.#readParameter(written, args, index);
    const word = style === "words" && written[1] === "-" ? written.slice(1) : written;
    const equals = word.indexOf("=");
    const name = equals < 0 ? word : word.slice(0, equals);
    const bundled = word[1] !== "-" && style !== "words" && name.length > 2 && !takes.has(name);
    if (bundled) {
      // Many programs have long options with one dash, so the whole word counts too.
      this.options.push({ name, value: equals < 0 ? undefined : word.slice(equals + 1), bundle: true });
      return this.#readBundle(word, args, index);
    }
    if (isUnknown(name)) this.unsure = true;
    if (equals < 0) return this.#add(this.#unabbreviated(name), args, index);
    this.options.push({ name: this.#unabbreviated(name), value: word.slice(equals + 1) });
    return index;
  }

  /** PowerShell ignores case, takes any start of a name for the name, and may join a value on with `:`. */
  #readParameter(word: string, args: readonly string[], index: number): number {
    const [written = "", value] = word.split(/[:=](.*)/s);
    const start = written.toLowerCase();
    const declared = [...this.program.spellings.keys()];
    const name = declared.includes(start) ? start : (declared.find((each) => each.startsWith(start)) ?? start);
    if (!value) return this.#add(name, args, index);
    this.options.push({ name, value });
    return index;
  }

  #readBundle(word: string, args: readonly string[], index: number): number {
    for (let at = 1; at < word.length && word[at] !== "="; at++) {
      const name = `-${word[at]}`;
      if (word[at] === UNKNOWN) this.unsure = true;
      if (at === word.length - 1) return this.#add(name, args, index);
      const takesRest = this.program.takes.has(name);
      const rest = word.slice(word[at + 1] === "=" ? at + 2 : at + 1);
      const mayTakeRest = at === 1 && !this.program.spellings.has(name);
      this.options.push({ name, value: takesRest ? rest : undefined, next: mayTakeRest ? rest : undefined });
      if (takesRest) break;
    }
    return index;
  }

  #add(name: string, args: readonly string[], index: number): number {
    const next = args[index + 1];
    if (this.program.takes.has(name)) {
      this.options.push({ name, value: next });
      return index + 1;
    }
    this.options.push({ name, value: undefined, next: next?.[0] === "-" ? undefined : next });
    return index;
  }

  /** GNU tools and Git take `--recur` for `--recursive`. An option that takes a value is not guessed at. */
  #unabbreviated(name: string): string {
    const { spellings, takes } = this.program;
    if (name[1] !== "-" || spellings.has(name)) return name;
    for (const declared of spellings.keys()) {
      if (declared.startsWith(name) && declared[name.length] !== "-" && !takes.has(declared)) return declared;
    }
    return name;
  }

  #isAmong({ name }: Option, names: readonly string[]): boolean {
    const spellings = this.program.spellings.get(name);
    for (const wanted of names) if (spellings ? spellings.includes(wanted) : name === wanted) return true;
    return false;
  }

  #hasLetters(bundle: string): boolean {
    return [...bundle.slice(1)].every((letter) => this.flag([`-${letter}`]) === "yes");
  }

  flag(names: readonly string[]): Fit {
    for (const option of this.options) if (this.#isAmong(option, names) && option.value !== "false") return "yes";
    // `-rf` is also given as `-fr` or `-r -f`.
    for (const name of names) {
      if (name.length < 3 || name[1] === "-" || name.length > this.options.length + 1) continue;
      if (this.#hasLetters(name)) return "yes";
    }
    return this.unsure ? "maybe" : "no";
  }

  values(names: readonly string[]): string[] {
    const values: string[] = [];
    for (const option of this.options) {
      if (!this.#isAmong(option, names)) continue;
      if (option.value !== undefined) values.push(option.value);
      else if (option.next !== undefined) values.push(option.next);
    }
    return values;
  }
}
