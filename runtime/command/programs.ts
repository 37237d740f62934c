import { memoize } from "../values/memoize.ts";
import { hasWildcard, isGlob, Names, SEPARATOR } from "./glob.ts";
import { baseName } from "./paths.ts";
import { type Effect, type Evaluate, PATH_EFFECTS, type PathEffect, type ProgramTable, type Style } from "./tables.ts";
import { isUnknown } from "./unknown.ts";

/** The first words of patterns that are joined by `SEPARATOR`, as one choice. */
export const programsIn = (patterns: string): string =>
  (patterns.trimStart() + SEPARATOR).replace(/(?: [^\0]*)?\0 */g, "|").slice(0, -1);

/**
 * Finds the entries for a program. It searches their text and builds no table, since a hook asks about a few programs
 * and ends, and other callers remember each answer.
 */
export class ByProgram<Entry> {
  readonly #entries: { readonly entry: Entry; readonly choice: string; readonly wild: Names | undefined }[];

  /** `programsOf` gives a choice such as `mkfs*|mke2fs`. */
  constructor(entries: readonly Entry[], programsOf: (entry: Entry) => string) {
    this.#entries = entries.map((entry) => {
      const choice = `|${programsOf(entry)}|`;
      const wild = hasWildcard(choice) ? Names.parse(choice.split("|").filter(hasWildcard).join("|")) : undefined;
      return { entry, choice, wild };
    });
  }

  /** Whether an entry names the program, other than as `*`. */
  names(program: string): boolean {
    return this.#matching(program, false).length > 0;
  }

  /** In the order in which they were given. */
  find(program: string): Entry[] {
    return this.#matching(program, true);
  }

  #matching(program: string, anyCounts: boolean): Entry[] {
    const exact = program.includes("|") ? undefined : `|${program}|`;
    return this.#entries
      .filter(
        ({ choice, wild }) => (exact && choice.includes(exact)) || (wild?.has(program) && (anyCounts || !wild.has(""))),
      )
      .map(({ entry }) => entry);
  }
}

interface Entry {
  readonly table: ProgramTable;
  /** For each subcommand word, the choice of names. */
  readonly subcommands: readonly (readonly string[])[];
}

const wordsOf = (text: string | undefined): string[] => text?.split(" ") ?? [];

/** All that is declared about one program, or about one of its subcommands. */
export class Program {
  /** The subcommand's own name, where it was reached by an alias. */
  readonly name: string;
  /** Its name is a variable or a glob. */
  readonly isUnknown: boolean;
  /** A block names it, other than as `*`. */
  readonly isDeclared: boolean = false;
  readonly takes = new Set<string>();
  /** For each declared flag or option, all its spellings. */
  readonly spellings = new Map<string, readonly string[]>();
  readonly effects = new Map<Effect, readonly Evaluate[]>();
  /** Which kinds of clause it has, so that the others are not looked for. */
  readonly pathEffects: readonly PathEffect[];
  readonly prepares: boolean;
  readonly wraps: boolean;
  readonly style: Style | undefined;
  readonly stops: number | undefined;
  readonly #entries: readonly Entry[];
  readonly #depth: number;
  readonly #subcommands = new Map<string, Program | string>();

  constructor(name: string, entries: readonly Entry[], depth: number) {
    this.name = name;
    this.isUnknown = isUnknown(name) || isGlob(name);
    this.#entries = entries;
    this.#depth = depth;
    for (const { table, subcommands } of entries) {
      const next = subcommands[depth];
      if (next) {
        for (const word of next) if (!this.#subcommands.has(word)) this.#subcommands.set(word, word);
        if (subcommands.length > depth + 1) continue;
        for (const alias of wordsOf(table.aliases)) this.#subcommands.set(alias, next[0] as string);
        continue;
      }
      this.isDeclared ||= table.names[0] !== "*";
      this.style = table.style ?? this.style;
      this.stops = table.stops ?? this.stops;
      this.#declare(table);
    }
    const has = (...effects: Effect[]): boolean => effects.some((effect) => this.effects.has(effect));
    this.pathEffects = PATH_EFFECTS.filter((effect) => has(effect));
    this.prepares = has("enters", "code", "sql", "fetches", "links");
    this.wraps = has("runs", "script", "evaluates", "sources", "tasks", "powershell", "batch");
  }

  #declare(table: ProgramTable): void {
    for (const option of wordsOf(table.takes)) for (const name of option.split("|")) this.takes.add(name);
    for (const option of [...wordsOf(table.takes), ...wordsOf(table.flags)]) {
      const names = [...new Set(option.split("|").flatMap((name) => this.spellings.get(name) ?? name))];
      const takesValue = names.some((name) => this.takes.has(name));
      for (const name of names) {
        this.spellings.set(name, names);
        if (takesValue) this.takes.add(name);
      }
    }
    for (const [effect, clauses] of Object.entries(table.effects ?? {}) as [Effect, Evaluate[]][]) {
      this.effects.set(effect, [...(this.effects.get(effect) ?? []), ...clauses]);
    }
  }

  subcommand(word: string): Program | undefined {
    const name = this.#subcommands.get(word);
    if (typeof name !== "string") return name;
    const entries = this.#entries.filter(({ subcommands }) => subcommands[this.#depth]?.includes(name) ?? true);
    const program = new Program(name, entries, this.#depth + 1);
    this.#subcommands.set(word, program);
    return program;
  }
}

export interface Programs {
  get(name: string): Program;
  /** Whether a block or a rule names the program. */
  knows(name: string): boolean;
  /** The name of the program that a word starts: `git` for `/usr/bin/git`, `GIT.EXE` or `git@2`. */
  nameOf(word: string): string;
}

export const bareName = (word: string): string =>
  baseName(word.includes(":\\") || word.startsWith(".\\") ? word.replaceAll("\\", "/") : word).replace(
    /(?<=.)(\.exe|\.cmd|@[\w.^~-]+)$/i,
    "",
  );

export function indexPrograms(tables: readonly ProgramTable[], hasRules?: (name: string) => boolean): Programs {
  const named = tables.flatMap((table) => table.names.map((name) => ({ table, name })));
  const index = new ByProgram(named, ({ name }) => programsIn(name));
  const entriesOf = (program: string): Entry[] =>
    index.find(program).map(({ table, name }) => ({
      table,
      subcommands: wordsOf(name)
        .slice(1)
        .map((word) => word.split("|")),
    }));
  const knows = memoize((name) => index.names(name) || hasRules?.(name) === true);
  return {
    get: memoize((name) => new Program(name, entriesOf(name), 0)),
    knows,
    // Windows and macOS find a program whatever the case of its name.
    nameOf: memoize((word) => [bareName(word), bareName(word).toLowerCase()].find(knows) ?? baseName(word)),
  };
}
