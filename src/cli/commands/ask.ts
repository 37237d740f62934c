import type { Command } from "commander";
import { escapeInvisible } from "../../../runtime/values/show.ts";
import { type GuardOptions, loadGuard, printNotices } from "../../enforce/config/guard.ts";
import { dispatcherFor } from "../../enforce/exec/configured.ts";
import { exitCodeOf } from "../../enforce/exec/terminal.ts";
import type { DispatchResult } from "../../enforce/exec/types.ts";
import { EXIT } from "../../system/exit.ts";
import { write, writeJson } from "../../system/output.ts";
import { PROPOSED, proposeCommand } from "../assistant/assistant.ts";
import { terminalKeyboard } from "../assistant/keyboard.ts";
import { Runner } from "../assistant/runner.ts";
import { withGuardOptions } from "../command-options.ts";

interface AskOptions extends GuardOptions {
  readonly json?: true;
}

export function define(command: Command): void {
  withGuardOptions(command)
    .description("Have the configured model propose a command, judge it, and run it once you confirm.")
    .argument("<text...>", "what you want, in plain words")
    .option("--json", "print the command and its decision as JSON, and run nothing")
    .action(ask);
}

async function ask(words: readonly string[], options: AskOptions): Promise<void> {
  const wish = words.join(" ").trim();
  if (!wish) throw new Error('say what you want, as in: shield ask "find the big files"');
  const guard = await loadGuard(options);
  printNotices(guard);

  if (options.json) {
    const command = await proposeCommand({ wish }, guard);
    // With nobody to confirm it, the dispatcher records the command and does not run it.
    const result = await (await dispatcherFor(guard)).dispatch(command, PROPOSED);
    process.exitCode = codeOf(result);
    return writeJson({ command, ...result.decision });
  }
  const keyboard = terminalKeyboard();
  const runner = new Runner(guard, keyboard);
  const result = await runner.run(await runner.propose({ wish }), PROPOSED);
  process.exitCode = codeOf(result);
  if (!keyboard && result.decision.decision === "confirm") await write(`${escapeInvisible(result.line)}\n`);
}

const codeOf = (result: DispatchResult): number => (result.ran ? exitCodeOf(result) : EXIT[result.decision.decision]);
