import type { Analysis } from "./analysis.ts";
import { ByProgram } from "./by-program.ts";
import type { Command } from "./command.ts";
import type { Invocation } from "./invocation.ts";
import { memoize } from "./memo.ts";
import { baseName, expandHome } from "./paths.ts";
import { Prefix } from "./prefix.ts";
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
    return (_, { words }, { places }) =>
      prefix.every((word, index) => words[index] === expandHome(word, places.home.text)) ? message : undefined;
  }
  const pattern = new Prefix(programs(program), prefix.slice(1));
  return (cmd, call, analysis) => {
    const fit = pattern.fit(call.parsed, call.folders, call.site.home);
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
