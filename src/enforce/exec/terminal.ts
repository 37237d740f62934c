import { openSync } from "node:fs";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import { isatty, ReadStream, WriteStream } from "node:tty";
import { escapeControls } from "../../../runtime/values/index.ts";
import { explain } from "../explain.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { lineOf } from "./judge.ts";
import type { CommandInput, DispatchOptions, DispatchResult, Pending } from "./types.ts";

export const NOT_STARTED = 126;
const TIMED_OUT = 124;

/** Asks on the terminal itself, so that piped input can neither answer nor be eaten. With no terminal, it is a no. */
export async function confirmInTerminal({ command, decision }: Pending): Promise<boolean> {
  const terminal = openTerminal();
  if (!terminal) throw new Error("there is no terminal to ask on");
  const { input, output } = terminal;
  const lines = createInterface({ input, output });
  output.write(explain(command, decision));
  const answer = await new Promise<string>((resolve) => {
    lines.on("close", () => resolve(""));
    lines.question(`Run ${escapeControls(lineOf(command))}? [y/N] `, resolve);
  });
  lines.close();
  for (const stream of [input, output]) if (stream !== process.stdin && stream !== process.stderr) stream.destroy();
  return /^y(?:es)?$/i.test(answer.trim());
}

function openTerminal(): { input: ReadStream; output: WriteStream } | undefined {
  if (![0, 1, 2].some(isatty)) return undefined;
  try {
    return {
      input: isatty(0) ? process.stdin : new ReadStream(openSync("/dev/tty", "r")),
      output: isatty(2) ? process.stderr : new WriteStream(openSync("/dev/tty", "w")),
    };
  } catch {
    return undefined;
  }
}

/** Gives the command this process's terminal and signals, and says on stderr why it did not run. */
export async function runInTerminal(
  dispatcher: Dispatcher,
  command: CommandInput,
  options: DispatchOptions = {},
): Promise<DispatchResult> {
  const result = await dispatcher.dispatch(command, { stdin: "inherit", output: "inherit", ...options });
  const say = (text: string): unknown => process.stderr.write(`shield: ${escapeControls(text)}\n`);
  const { refusal, exit, decision, warnings } = result;
  const wasShown = refusal === "it was not confirmed";
  if (refusal && !exit && !wasShown && decision.decision !== "allow") process.stderr.write(explain(command, decision));
  if (refusal) say(exit ? refusal : `not run: ${decision.decision === "deny" ? "it is denied" : refusal}`);
  if (exit?.timedOut) say(`the command was killed after ${options.timeoutMs} ms`);
  warnings.forEach(say);
  return result;
}

/** The child's code, in the way of shells and `timeout`. */
export function exitCodeOf({ ran, exit }: DispatchResult): number {
  if (!ran || !exit) return NOT_STARTED;
  if (exit.timedOut) return TIMED_OUT;
  return exit.code ?? 128 + constants.signals[exit.signal as NodeJS.Signals];
}
