import type { Command } from "commander";
import { loadGuard, printNotices } from "../../enforce/config/guard.ts";
import { explain } from "../../enforce/explain.ts";
import { EXIT } from "../../system/exit.ts";
import { write, writeJson } from "../../system/output.ts";
import { type CommandOptions, commandOf, withCommandOptions } from "../command-options.ts";

interface Options extends CommandOptions {
  readonly cwd?: string;
  readonly json?: boolean;
}

export function define(command: Command): void {
  withCommandOptions(command)
    .description("Judge a shell command without running it. Exits with 0 for allow, 1 for deny and 3 for confirm.")
    .option("--cwd <folder>", "judge it as if it ran in this folder")
    .option("--json", "print the decision as JSON")
    .action(async (argv: string[], options: Options) => {
      const judged = commandOf(argv, options);
      const guard = await loadGuard(options);
      printNotices(guard);
      const decision = guard.decide(judged);
      process.exitCode = EXIT[decision.decision];
      await (options.json ? writeJson(decision) : write(explain(judged, decision)));
    });
}
