import { escapeInvisible } from "../../../runtime/values/show.ts";
import type { Guard } from "../../enforce/config/guard.ts";
import { dispatcherFor } from "../../enforce/exec/configured.ts";
import type { DispatchOptions, DispatchResult, Pending } from "../../enforce/exec/types.ts";
import type { CommandRequest } from "../../enforce/models/composer.ts";
import { proposeCommand } from "./assistant.ts";
import { showDecision, tell } from "./display.ts";
import type { Keyboard } from "./keyboard.ts";

/** A line after any edits, and what became of it. */
interface Handled extends DispatchResult {
  readonly line: string;
}

/** Judges lines in one folder and runs them. With no keyboard, what needs confirmation does not run. */
export class Runner {
  readonly guard: Guard;
  readonly #keyboard: Keyboard | undefined;

  constructor(guard: Guard, keyboard: Keyboard | undefined) {
    this.guard = guard;
    this.#keyboard = keyboard;
  }

  propose(request: CommandRequest): Promise<string> {
    const ask = (signal?: AbortSignal): Promise<string> => proposeCommand(request, this.guard, signal);
    return this.#keyboard?.whileWaiting("Asking the model (Ctrl-C cancels)", ask) ?? ask();
  }

  /** An edited line is judged anew and keeps its source, so a model's command is confirmed however it is changed. */
  async run(line: string, options: DispatchOptions = {}): Promise<Handled> {
    const keyboard = this.#keyboard;
    let choice: string | undefined;
    const present = ({ decision }: Pick<Pending, "decision">): void => {
      process.stderr.write(showDecision(line, decision));
    };
    const confirm = async (pending: Pending): Promise<boolean> => {
      present(pending);
      choice = await keyboard?.answer("Run it? [y]es, [e]dit, [N]o: ");
      return isChoice(choice, "yes");
    };

    const dispatcher = await dispatcherFor(this.guard, { confirm: keyboard && confirm });
    const result = await dispatcher.dispatch(line, {
      stdin: keyboard ? "inherit" : "none",
      output: "inherit",
      ...options,
    });
    result.warnings.forEach(tell);
    const isDenied = result.decision.decision === "deny";
    if (isDenied || (choice === undefined && result.decision.decision === "confirm")) present(result);
    if (isDenied && options.source === "ai") choice = await keyboard?.answer("It cannot run. [e]dit, [N]o: ");

    const edited = isChoice(choice, "edit") && (await keyboard?.answer("edit> ", escapeInvisible(line)))?.trim();
    if (edited) return this.run(edited, options);
    if (result.refusal) tell(`not run: ${isDenied ? "it is denied" : result.refusal}`);
    return { ...result, line };
  }
}

const isChoice = (answer: string | undefined, word: string): boolean =>
  [word, word.charAt(0)].includes(answer?.trim().toLowerCase() ?? "");
