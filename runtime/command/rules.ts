import { memoize } from "../values/memoize.ts";
import type { Analysis } from "./analysis.ts";
import type { Command } from "./command.ts";
import { patternsByProgram } from "./command-patterns.ts";
import { SEPARATOR } from "./glob.ts";
import type { Invocation } from "./invocation.ts";
import { expandHome } from "./paths.ts";
import { Prefix } from "./prefix.ts";
import { ByProgram, bareName, indexPrograms, type Programs } from "./programs.ts";
import type { PolicyTables, RuleTable } from "./tables.ts";

/** A rule, ready for the commands of one program. */
export interface Rule {
  readonly table: RuleTable;
  /** The subjects of which a command must have one for the rule to apply, as bits. None if any command will do. */
  readonly needs: number;
  /** Gives the message if the rule applies, or a `Fault`. Marks `cmd` as doubted if an unknown word is in the way. */
  test(cmd: Command, call: Invocation, analysis: Analysis): unknown;
}

export type Rules = (program: string) => readonly Rule[];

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
};

export const subjectsOf = (call: Invocation): number =>
  (call.reads.length > 0 ? 1 : 0) |
  (call.writes.length > 0 ? 2 : 0) |
  (call.deletes.length > 0 ? 4 : 0) |
  (call.alters.length > 0 ? 8 : 0) |
  (call.sends.length > 0 ? 16 : 0) |
  (call.statements.length > 0 ? 32 : 0) |
  (call.site.env ? 64 : 0) |
  (call.opaque || call.respawns ? 128 : 0);

const programsOf = (pattern: string): string => pattern.trim().split(" ")[0] as string;

function prepare(table: RuleTable, program: string, programs: Programs): Rule["test"] {
  const { prefix, patterns, test, message = "" } = table;
  const outcome: Rule["test"] = test ? (cmd, _, analysis) => analysis.evaluate(test, cmd) : () => message;
  if (!prefix) {
    if (!patterns) return outcome;
    const relevant = patternsByProgram(patterns)(program);
    return (cmd) => (cmd.fits(relevant) ? message : undefined);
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

/** Indexes a policy's programs and rules by name, so that those about other programs cost nothing. */
export function indexPolicy(tables: PolicyTables): { programs: Programs; rules: Rules } {
  const index = new ByProgram<RuleTable>();
  for (const table of tables.rules) {
    const { prefix, patterns } = table;
    index.add(
      prefix
        ? bareName(prefix[0] ?? "")
        : (patterns?.split(SEPARATOR).map(programsOf).join("|") ?? table.programs ?? "*"),
      table,
    );
  }
  const programs = indexPrograms(tables.programs, (name) => index.names(name));
  const rules = memoize((program) =>
    index.find(program).map((table) => ({ table, needs: table.needs ?? 0, test: prepare(table, program, programs) })),
  );
  return { programs, rules };
}
