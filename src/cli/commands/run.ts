import { type Command, InvalidArgumentError } from "commander";
import { loadDispatcher } from "../../enforce/exec/configured.ts";
import { confirmInTerminal, exitCodeOf, NOT_STARTED, runInTerminal } from "../../enforce/exec/terminal.ts";
import type { DispatchResult } from "../../enforce/exec/types.ts";
import { printError, writeJson } from "../../system/output.ts";
import { type CommandOptions, commandOf, withCommandOptions } from "../command-options.ts";

interface RunOptions extends CommandOptions {
  readonly timeout?: number;
  readonly json?: true;
}

export function define(command: Command): void {
  withCommandOptions(command)
    .description(
      "Judge a command, ask if it needs confirmation, record it and run it. Exits with its code, or 126 if it was not started.",
    )
    .option("--timeout <seconds>", "kill the command and all that it started after this long", seconds)
    .option("--json", "capture the output, and print the whole result as JSON")
    .action(async (argv: string[], options: RunOptions) => {
      const input = commandOf(argv, options);
      const timeoutMs = options.timeout && Math.ceil(options.timeout * 1000);
      try {
        const dispatcher = await loadDispatcher({ ...options, confirm: confirmInTerminal });
        const result = options.json
          ? await dispatcher.dispatch(input, { stdin: "inherit", timeoutMs })
          : await runInTerminal(dispatcher, input, { timeoutMs });
        process.exitCode = exitCodeOf(result);
        if (options.json) await writeJson(withoutBytes(result));
      } catch (error) {
        // Any other code could be the command's own.
        process.exitCode = NOT_STARTED;
        printError(error);
      }
    });
}

function seconds(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("It must be a number of seconds above 0.");
  return Number(text);
}

function withoutBytes({ stdout, stderr, ...result }: DispatchResult): object {
  return {
    ...result,
    stdout: stdout && { ...stdout, bytes: undefined },
    stderr: stderr && { ...stderr, bytes: undefined },
  };
}
