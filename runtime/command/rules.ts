import type { Analysis } from "./analysis.ts";
import { ByProgram } from "./by-program.ts";
import type { Command } from "./command.ts";
import { fitArguments, prefixPattern } from "./command-patterns.ts";
import type { Invocation } from "./invocation.ts";
import { memoize } from "./memo.ts";
import { baseName } from "./paths.ts";
import type { Programs } from "./programs.ts";
import type { RuleTable } from "./tables.ts";

/** A rule, ready for the commands of one program. */
export interface Rule {
  readonly table: RuleTable;
  /** Gives the message if the rule applies, or a `Fault`. Marks `cmd` as doubted if an unknown word is in the way. */
  test(cmd: Command, call: Invocation, analysis: Analysis): unknown;
}

export type Rules = (program: string) => readonly Rule[];

const programsOf = (pattern: string): string => pattern.trim().split(" ")[0] as string;

function prepare(table: RuleTable, program: string, programs: Programs): Rule["test"] {
  const { prefix, patterns, test, message = "" } = table;
  const outcome: Rule["test"] = test ? (cmd, _, analysis) => analysis.evaluate(test, cmd) : () => message;
  if (!prefix) {
    if (!patterns) return outcome;
    const own = new ByProgram<string>();
    for (const pattern of patterns) own.add(programsOf(pattern), pattern);
    const relevant = own.find(program);
    return (cmd) => (cmd.is(relevant) ? message : undefined);
  }
  if (table.decision === "allow") {
    return (_, { words }) => (prefix.every((word, index) => words[index] === word) ? message : undefined);
  }
  const pattern = prefixPattern(programs(program), prefix.slice(1));
  return (cmd, call, analysis) => {
    const fit = fitArguments(pattern, call.parsed);
    cmd.doubted = fit === "maybe";
    return fit === "yes" ? outcome(cmd, call, analysis) : undefined;
  };
}

/** Indexes rules by the programs that they can apply to, so that rules about other programs cost nothing. */
export function indexRules(tables: readonly RuleTable[], programs: Programs): Rules {
  const index = new ByProgram<RuleTable>();
  for (const table of tables) {
    const { prefix, patterns } = table;
    index.add(
      prefix ? baseName(prefix[0] ?? "") : (patterns?.map(programsOf).join("|") ?? table.programs ?? "*"),
      table,
    );
  }
  return memoize((program) => index.find(program).map((table) => ({ table, test: prepare(table, program, programs) })));
}
