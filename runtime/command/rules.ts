import { memoize } from "../values/memoize.ts";
import type { Analysis } from "./analysis.ts";
import type { Arguments } from "./arguments.ts";
import type { Command } from "./command.ts";
import { patternsByProgram } from "./command-patterns.ts";
import { type Names, SEPARATOR } from "./glob.ts";
import type { Invocation } from "./invocation.ts";
import { expandHome } from "./paths.ts";
import { Prefix } from "./prefix.ts";
import { ByProgram, bareName, indexPrograms, type Programs, programsIn } from "./programs.ts";
import { NONE } from "./stream.ts";
import type { PolicyTables, RuleTable } from "./tables.ts";

/** A rule, ready for the commands of one program. */
export interface Rule {
  readonly table: RuleTable;
  /** Gives the message if the rule applies, or a `Fault`. Marks `cmd` as doubted if an unknown word is in the way. */
  test(cmd: Command, call: Invocation, analysis: Analysis): unknown;
}

/** The rules that could apply to a command. */
export type Rules = (call: Invocation) => readonly Rule[];

/** For each field and method of `cmd` that is usually empty or false, the bits of `subjectsOf` that change that. */
export const NEEDS: Readonly<Record<string, number>> = {
  reads: 1,
  reading: 1,
  writes: 2,
  writing: 2,
  deletes: 4,
  deleting: 4,
  alters: 8,
  altering: 8,
  changing: 14,
  guarded: 14,
  replacing: 2,
  sends: 16,
  sending: 16,
  statements: 32,
  assigns: 64,
  opaque: 128,
  respawns: 128,
  undeclared: 256,
};

const subjectsOf = (call: Invocation): number =>
  (call.reads.length > 0 ? 1 : 0) |
  (call.writes.length > 0 ? 2 : 0) |
  (call.deletes.length > 0 ? 4 : 0) |
  (call.alters.length > 0 ? 8 : 0) |
  (call.sends.length > 0 ? 16 : 0) |
  (call.statements.length > 0 ? 32 : 0) |
  (call.site.env ? 64 : 0) |
  (call.opaque || call.respawns ? 128 : 0) |
  (call.parsed.program.isDeclared ? 0 : 256);

const patternsOf = ({ patterns = "", knownPatterns = "" }: RuleTable): string[] =>
  [patterns, knownPatterns].filter(Boolean);

function prepare(table: RuleTable, program: string, programs: Programs): Rule["test"] {
  const { prefix, patterns = "", knownPatterns = "", test, message = "" } = table;
  const outcome: Rule["test"] = test ? (cmd, _, analysis) => analysis.evaluate(test, cmd) : () => message;
  if (!prefix) {
    if (test || patternsOf(table).length === 0) return outcome;
    const [own = NONE, known = NONE] = [patterns, knownPatterns].map((key) => patternsByProgram(key)(program));
    return (cmd) => (cmd.fits(own) || (known.length > 0 && cmd.known.fits(known)) ? message : undefined);
  }
  if (table.decision === "allow") {
    return (_, { words }, { places }) =>
      prefix.every((word, index) => words[index] === expandHome(word, places.home.text)) ? message : undefined;
  }
  const pattern = new Prefix(programs.get(program), prefix.slice(1));
  return (cmd, call, analysis) => {
    const fit = pattern.fit(call.parsed, call.folders, call.site.home);
    cmd.doubted = fit === "maybe";
    return fit === "yes" ? outcome(cmd, call, analysis) : undefined;
  };
}

/** The first operands with which a program's commands can meet a rule. Absent if any will do. */
function subcommandsOf(table: RuleTable, program: string): Names[] | undefined {
  const firsts = patternsOf(table).flatMap((key) => patternsByProgram(key)(program).map(({ operands }) => operands[0]));
  return firsts.length > 0 && firsts.every((names) => names !== undefined) ? firsts : undefined;
}

/** The word by which patterns see the first operand, if nothing leaves that in doubt. */
function subcommandOf({ operands, subcommands, possibleValues }: Arguments): string | undefined {
  const [word = ""] = operands;
  return possibleValues?.has(0) || (subcommands[0] ?? word) !== word || !/^[\w:-]*$/.test(word) ? undefined : word;
}

/** For the subjects that a command has, the rules that need none or one of them. */
function among(rules: readonly Rule[]): (subjects: number) => readonly Rule[] {
  const bySubjects = new Map<number, readonly Rule[]>();
  const select = (subjects: number): readonly Rule[] => {
    const selected = rules.filter(({ table: { needs } }) => !needs || needs & subjects);
    bySubjects.set(subjects, selected);
    return selected;
  };
  return (subjects) => bySubjects.get(subjects) ?? select(subjects);
}

function rulesOf(program: string, tables: readonly RuleTable[], programs: Programs): Rules {
  const all = tables.map((table) => ({
    table,
    test: prepare(table, program, programs),
    firsts: subcommandsOf(table, program),
  }));
  const anyWord = among(all);
  if (all.every(({ firsts }) => !firsts)) return (call) => anyWord(subjectsOf(call));
  const byWord = memoize(
    (word) => among(all.filter(({ firsts }) => firsts?.some((names) => names.has(word)) ?? true)),
    256,
  );
  return (call) => {
    const word = subcommandOf(call.parsed);
    return (word === undefined ? anyWord : byWord(word))(subjectsOf(call));
  };
}

/** Indexes a policy by program and subcommand, so that what it says of others costs nothing. */
export function indexPolicy(tables: PolicyTables): { programs: Programs; rules: Rules } {
  const index = new ByProgram(tables.rules, (table) =>
    table.prefix ? bareName(table.prefix[0] ?? "") : programsIn(patternsOf(table).join(SEPARATOR) || "*"),
  );
  const programs = indexPrograms(tables.programs, (name) => index.names(name));
  const byProgram = memoize((program) => rulesOf(program, index.find(program), programs));
  return { programs, rules: (call) => byProgram(call.program)(call) };
}
