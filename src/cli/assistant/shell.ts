import { homedir } from "node:os";
import { escapeInvisible } from "../../../runtime/values/show.ts";
import { type GuardOptions, loadGuard, printNotices } from "../../enforce/config/guard.ts";
import { exitCodeOf, NOT_STARTED } from "../../enforce/exec/terminal.ts";
import type { DispatchOptions } from "../../enforce/exec/types.ts";
import type { CommandRequest } from "../../enforce/models/composer.ts";
import { messageOf } from "../../system/errors.ts";
import { PROPOSED } from "./assistant.ts";
import { tell } from "./display.ts";
import type { Keyboard } from "./keyboard.ts";
import { Runner } from "./runner.ts";

const NOT_FOUND = 127;
const EXIT_LINE = /^exit(?:\s+(\d+))?$/;
/** `cd` with nothing chained, redirected or commented after it. */
const LONE_CD = /^cd(?:\s(?:"[^"]*"|'[^']*'|\\.|[^"'\\;&|<>#\n])*)?$/;
/** What is meant to outlast its line. */
const SETS_STATE = /^(?:(?:export|alias|unset|source|\.|pushd|popd|umask)\s[^;&|]*|\w+=[^\s;&|]*)$/;

/** A session of `shield shell`. Each line gets a new Bash, so only the folder carries over from one to the next. */
export class Shell {
  /** The exit code of the last line. */
  status = 0;
  hasEnded = false;
  readonly #options: GuardOptions;
  readonly #keyboard: Keyboard | undefined;
  #runner: Runner;
  #previousFolder: string | undefined;
  #inPlainWords = false;

  private constructor(options: GuardOptions, keyboard: Keyboard | undefined, runner: Runner) {
    this.#options = options;
    this.#keyboard = keyboard;
    this.#runner = runner;
  }

  static async open(options: GuardOptions, keyboard: Keyboard | undefined): Promise<Shell> {
    const guard = await loadGuard(options);
    printNotices(guard);
    return new Shell(options, keyboard, new Runner(guard, keyboard));
  }

  get greeting(): string {
    const words = this.#takesPlainWords ? "\n`? TEXT` asks the model, and `?` alone switches to plain words." : "";
    return `Each line is judged before it runs. Ctrl-D leaves.${words}`;
  }

  get prompt(): string {
    const { cwd } = this.#runner.guard;
    const home = homedir();
    const folder = cwd === home || cwd.startsWith(`${home}/`) ? `~${cwd.slice(home.length)}` : cwd;
    return `shield ${escapeInvisible(folder)} ${this.#inPlainWords ? "?" : "$"} `;
  }

  /** Whatever goes wrong is told, and the session goes on. */
  async handle(line: string): Promise<void> {
    try {
      await this.#interpret(line.trim());
    } catch (error) {
      this.status = NOT_STARTED;
      tell(messageOf(error));
    }
  }

  get #takesPlainWords(): boolean {
    const { llm } = this.#runner.guard.config;
    return llm.enabled && llm.invocation.nl_session;
  }

  async #interpret(line: string): Promise<void> {
    const exit = EXIT_LINE.exec(line);
    if (!line || line.startsWith("#")) return;
    if (exit) {
      this.hasEnded = true;
      this.status = Number(exit[1] ?? this.status) % 256;
      return;
    }
    // The last line may have changed the configuration, or a script that was trusted.
    await this.#configureFor(this.#runner.guard.cwd);
    if (line.startsWith("?")) await this.#wish(line.slice(1).trim());
    else if (!this.#inPlainWords) await this.#command(line);
    else if (line.startsWith("!")) await this.#command(line.slice(1).trim());
    else await this.#wish(line);
  }

  async #wish(wish: string): Promise<void> {
    if (!this.#takesPlainWords) {
      this.#inPlainWords = false;
      throw new Error("plain words need `enabled = true` under [llm] and `nl_session = true` under [llm.invocation]");
    }
    if (wish) return this.#consult({ wish });
    this.#inPlainWords = !this.#inPlainWords;
    if (this.#inPlainWords) tell("say what you want; `!LINE` runs a command, and `?` switches back");
  }

  async #command(line: string): Promise<void> {
    await this.#run(line, {});
    const { llm } = this.#runner.guard.config;
    if (this.status !== NOT_FOUND || !this.#keyboard || !llm.enabled || !llm.invocation.assist_on_not_found) return;
    await this.#consult({ notFound: line }).catch((error) => tell(`no suggestion: ${messageOf(error)}`));
  }

  async #consult(request: CommandRequest): Promise<void> {
    await this.#run(await this.#runner.propose(request), PROPOSED);
  }

  async #run(line: string, options: DispatchOptions): Promise<void> {
    if (LONE_CD.test(line)) return this.#changeFolder(line, options);
    this.status = exitCodeOf(await this.#runner.run(line, options));
    if (this.status === 0 && SETS_STATE.test(line)) tell("that lasted only for its line; chain what needs it with &&");
  }

  // Bash works out where `cd` leads, so quoting and expansion need no second reading here.
  async #changeFolder(line: string, options: DispatchOptions): Promise<void> {
    const { cwd } = this.#runner.guard;
    const asked = `${line} && pwd`;
    const env = { OLDPWD: this.#previousFolder ?? cwd };
    const result = await this.#runner.run(asked, { ...options, env, output: "capture" });
    this.status = exitCodeOf(result);
    process.stderr.write(result.stderr?.text ?? "");
    const printed = result.stdout?.text ?? "";
    if (this.status !== 0 || !result.line.endsWith("&& pwd")) return void process.stdout.write(printed);

    await this.#configureFor(printed.split("\n").at(-2));
    this.#previousFolder = cwd;
  }

  async #configureFor(cwd: string | undefined): Promise<void> {
    const told = this.#runner.guard.notices;
    const guard = await loadGuard({ ...this.#options, cwd });
    printNotices({ notices: guard.notices.filter((notice) => !told.includes(notice)) });
    this.#runner = new Runner(guard, this.#keyboard);
  }
}
