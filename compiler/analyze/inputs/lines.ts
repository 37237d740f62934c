import { SEPARATOR } from "../../../runtime/command/glob.ts";
import { wholePatterns } from "../../../runtime/command/path-patterns.ts";
import { quoteArgv } from "../../../runtime/command/quote.ts";
import { literalTexts } from "../../emit/commands.ts";
import type { CommandPolicy } from "../../ir/commands.ts";
import { meaningOf } from "../../ir/hash.ts";
import type { Declarations } from "../../ir/program.ts";
import { specimenOf } from "../../symbolic/regex.ts";
import { PATH_METHODS } from "../commands/widening.ts";
import { expressionsIn, type Version } from "../outline.ts";
import { Random } from "./random.ts";

/** A command that has each effect on a path. */
const EFFECTS: Readonly<Record<string, readonly string[]>> = {
  reading: ["cat", "cat <"],
  writing: ["echo a >", "touch", "echo a >>"],
  deleting: ["rm", "rm -r"],
  altering: ["chmod 644", "chown a"],
  sending: ["curl example.com -T"],
  changing: ["rm", "echo a >", "chmod 644"],
  running_in: ["cd"],
};

/** What a rule, or a `program` block, says of commands. */
interface Vocabulary {
  /** Command patterns, which may be only a program's name. */
  readonly commands: string[];
  readonly options: string[];
  readonly words: string[];
  readonly paths: { readonly effect: string; readonly pattern: string }[];
  /** The fields of `cmd` that it reads. */
  readonly fields: string[];
}

/** Only a space or a character that the shell reads needs quotes. `~` and `*` are meant for the shell. */
const written = (word: string): string => (/^[\w~*./:=@%+,-]+$/.test(word) ? word : quoteArgv([word]));

/** Makes up command lines from the programs, flags and paths that the rules name. */
export class Lines {
  readonly #random = new Random();
  readonly #all: Vocabulary[] = [];
  /** Of what only one version has. */
  readonly #edited: Vocabulary[] = [];

  constructor(...versions: readonly Version<CommandPolicy>[]) {
    const parts = versions.map(({ declaration: { rules, programs }, declarations }) =>
      [...rules, ...programs].map((part) => ({ part, declarations, meaning: meaningOf(part, declarations) })),
    );
    const known = parts.map((all) => new Set(all.map(({ meaning }) => meaning)));
    for (const { part, declarations, meaning } of parts.flat()) {
      const vocabulary = this.#vocabularyOf(part, declarations);
      if ("kind" in part) this.#all.push(vocabulary);
      if (!known.every((meanings) => meanings.has(meaning))) this.#edited.push(vocabulary);
    }
  }

  next(): string {
    const random = this.#random;
    const own = random.pick(this.#edited.length > 0 && random.chance(0.85) ? this.#edited : this.#all);
    if (!own || random.chance(0.02)) return "make";
    const line = this.#line(own);
    if (random.chance(0.6)) return line;
    // Scores add up, and an `allow` shows only where another rule applies.
    const [program, ...words] = line.split(" ");
    const names = (pattern: string): boolean =>
      pattern
        .split(" ")[0]
        ?.split("|")
        .includes(program as string) ?? false;
    const related = random.pick(this.#all.flatMap(({ commands }) => commands.filter(names)));
    if (related && random.chance(0.7)) {
      const more = this.#spell(related).split(" ").slice(1);
      return [program, ...new Set(random.chance(0.5) ? [...words, ...more] : [...more, ...words])].join(" ");
    }
    const path = random.pick(random.pick(this.#all.filter(({ paths }) => paths.length > 0))?.paths ?? []);
    return `${line}${random.pick([" ", " > ", " < "])}${this.#path(path?.pattern ?? "a")}`;
  }

  #vocabularyOf(part: CommandPolicy["rules" | "programs"][number], declarations: Declarations): Vocabulary {
    const found: Vocabulary = { commands: [], options: [], words: [], paths: [], fields: [] };
    if ("words" in part) found.commands.push(part.words.join(" "));
    if ("names" in part) found.commands.push(...part.names);
    const taken = new Set<string>();
    for (const expr of expressionsIn({ ...part, message: [] }, declarations)) {
      if (expr.kind === "field") found.fields.push(expr.name);
      if (expr.kind === "matches")
        found.words.push(...[1, 2, 3].map(() => specimenOf(expr.pattern, (count) => this.#random.below(count))));
      if (
        expr.kind === "literal" &&
        typeof expr.value === "string" &&
        !taken.has(expr.value.split(SEPARATOR)[0] as string)
      )
        found.words.push(...expr.value.split(SEPARATOR));
      const sides = expr.kind === "in" ? [expr.item, expr.collection] : expr.kind === "compare" ? expr.operands : [];
      const [subject, other] = sides.map(({ value }) => value);
      const isProgram = subject?.kind === "field" && subject.name === "program" && other;
      const question = expr.kind === "method" ? expr : isProgram ? { name: "is", args: [other] } : undefined;
      if (!question) continue;
      const { name, args } = question;
      const texts = literalTexts(declarations, args) ?? [];
      if (name === "is" || name === "begins") found.commands.push(...texts);
      else if (name === "option") found.options.push(...texts);
      else if (PATH_METHODS.includes(name) || name === "replacing")
        found.paths.push(...texts.flatMap(wholePatterns).map((pattern) => ({ effect: name, pattern })));
      else continue;
      for (const text of texts) taken.add(text);
    }
    return found;
  }

  #fill(glob: string): string {
    const random = this.#random;
    return (random.pick(glob.split("|")) as string).replace(/\*+|\?/g, () => (random.chance(0.9) ? "a" : "b.txt"));
  }

  #path(pattern: string): string {
    const segments = pattern.replace(/^!/, "").split("/");
    const filled = segments.flatMap((it) => (it === "**" && this.#random.chance(0.3) ? [] : this.#fill(it)));
    return written(filled.join("/").replace(/^\.\/(?=.)/, "") || ".");
  }

  #spell(pattern: string): string {
    const words = pattern.split(" ").filter((word) => word !== "**" && (word[0] !== "!" || this.#random.chance(0.15)));
    const spelled = words.map((word) =>
      word
        .replace(/^!/, "")
        .split("=")
        .map((part) => this.#fill(part))
        .join("="),
    );
    return spelled.map(written).join(" ");
  }

  #line({ commands, options, words, paths, fields }: Vocabulary): string {
    const random = this.#random;
    const reads = (field: string): boolean => fields.includes(field) && random.chance(0.6);
    const word = (): string => written(random.pick(words) ?? "a");
    const command = random.pick(commands);
    const { effect = "", pattern } = random.pick(paths) ?? {};
    const path = pattern === undefined ? undefined : this.#path(pattern);
    const touch = path && `${random.pick(EFFECTS[effect] ?? ["echo a >"])} ${path}`;
    if (reads("statements")) return `psql -c ${quoteArgv([`${random.pick(words) ?? "drop"} a`])}`;
    const anyProgram = (): string => (random.chance(0.5) ? word() : "make");
    const parts = [command ? this.#spell(command) : (effect !== "running_in" && touch) || anyProgram()];
    for (const option of options) if (random.chance(0.5)) parts.push(`${option}${random.pick([" ", "="])}${word()}`);
    for (let count = words.length > 0 ? random.below(4) : 0; count > 0; count--) parts.push(word());
    if (random.chance(0.2)) parts.splice(1, 0, "a");
    if (command && path && effect !== "running_in") parts.push(path);
    if (reads("wrappers")) parts.unshift(word());
    if (reads("env") || reads("assigns")) parts.unshift(`${word()}=${word()}`);
    if (reads("feeders")) parts.unshift(`${word()} |`);
    if (reads("remote")) parts.unshift("ssh example.com");
    if (reads("captured")) parts.push("| cat");
    if (effect === "running_in") parts.unshift(`${touch} &&`);
    return parts.join(" ");
  }
}

/** The words of each prefix rule, as a command to try. */
export const prefixCommands = ({ rules }: CommandPolicy): string[] =>
  rules.flatMap((rule) => (rule.kind === "prefix" ? quoteArgv(rule.words) : []));
