import { join } from "node:path";
import type { Command } from "commander";
import type { GuardOptions } from "../../enforce/config/guard.ts";
import { stateFolder } from "../../system/folders.ts";
import { inputChunks } from "../../system/input.ts";
import { lineBatches } from "../../system/lines.ts";
import { STDIN } from "../../system/read.ts";
import { tell } from "../assistant/display.ts";
import { type Keyboard, terminalKeyboard } from "../assistant/keyboard.ts";
import { SavedHistory } from "../assistant/saved-history.ts";
import { Shell } from "../assistant/shell.ts";
import { withGuardOptions } from "../command-options.ts";

export function define(command: Command): void {
  withGuardOptions(command)
    .description("A prompt that judges, records and runs each line. Exits with the code of the last one.")
    .action(async (options: GuardOptions) => {
      const keyboard = terminalKeyboard();
      const shell = await Shell.open(options, keyboard);
      await (keyboard ? converse(shell, keyboard) : readPiped(shell));
      process.exitCode = shell.status;
    });
}

async function converse(shell: Shell, keyboard: Keyboard): Promise<void> {
  const history = new SavedHistory(join(stateFolder(), "shell_history"), tell);
  // Ctrl-C is meant for the line, never for the session.
  process.on("SIGINT", () => {});
  process.stderr.write(`${shell.greeting}\n`);
  while (!shell.hasEnded) {
    const line = await keyboard.nextLine(shell.prompt, history.lines);
    if (line === undefined) return;
    history.add(line);
    await shell.handle(line);
  }
}

async function readPiped(shell: Shell): Promise<void> {
  for await (const lines of lineBatches(inputChunks(STDIN))) {
    for (const line of lines) {
      if (line instanceof Error) throw line;
      await shell.handle(line);
      if (shell.hasEnded) return;
    }
  }
}
