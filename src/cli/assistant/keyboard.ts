import { createInterface } from "node:readline";
import type { ReadStream, WriteStream } from "node:tty";
import { HISTORY_SIZE } from "./saved-history.ts";

const SPINNER_FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 80;
const CTRL_C = "\x03";
/** Long enough for the terminal to hand over the keys that it was holding. */
const TYPE_AHEAD_MS = 25;

interface Typed {
  /** More than one after a paste, and none at the end of input. */
  readonly lines: string[];
  /** What followed the last line break. */
  readonly rest: string;
}

/** A person at a terminal. It holds the keyboard only while it waits, so that commands can have it in between. */
export class Keyboard {
  readonly #input: ReadStream;
  readonly #output: WriteStream;
  #ahead: Typed = { lines: [], rest: "" };

  constructor(input: ReadStream, output: WriteStream) {
    this.#input = input;
    this.#output = output;
  }

  /** The next line at the main prompt, or nothing at the end of input. */
  async nextLine(prompt: string, history: readonly string[]): Promise<string | undefined> {
    // A row of spaces wraps only after output with no final line break, which the prompt would otherwise erase.
    this.#output.write(`${" ".repeat(this.#output.columns)}\r`);
    const pasted = this.#ahead.lines[0];
    if (pasted === undefined) this.#ahead = await this.#read(prompt, this.#ahead.rest, history);
    else this.#output.write(`${prompt}${pasted}\n`);
    return this.#ahead.lines.shift();
  }

  /** The answer to a question, empty if it was broken off. Keys pressed before it was put are no answer. */
  async answer(question: string, draft = ""): Promise<string> {
    await this.#ignoringKeys(() => new Promise((resolve) => setTimeout(resolve, TYPE_AHEAD_MS)));
    return (await this.#read(question, draft, [])).lines[0] ?? "";
  }

  /** Shows a spinner until `work` ends. Ctrl-C aborts its signal. */
  async whileWaiting<T>(label: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    let frame = 0;
    const draw = (): unknown => this.#output.write(`\r${SPINNER_FRAMES[frame++ % SPINNER_FRAMES.length]} ${label}`);
    const timer = setInterval(draw, FRAME_MS);
    draw();
    try {
      return await this.#ignoringKeys(work);
    } finally {
      clearInterval(timer);
      this.#output.write("\r\x1b[K");
    }
  }

  async #ignoringKeys<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const interrupt = new AbortController();
    const onKeys = (keys: Buffer): void => {
      if (keys.includes(CTRL_C)) interrupt.abort(new Error("cancelled"));
    };
    this.#input.setRawMode(true).on("data", onKeys).resume();
    try {
      return await work(interrupt.signal);
    } finally {
      this.#input.off("data", onKeys).pause().setRawMode(false);
    }
  }

  #read(prompt: string, draft: string, history: readonly string[]): Promise<Typed> {
    const editor = createInterface({
      input: this.#input,
      output: this.#output,
      prompt,
      history: history.slice(-HISTORY_SIZE).reverse(),
      historySize: HISTORY_SIZE,
    });
    const lines: string[] = [];
    return new Promise((resolve) => {
      editor.on("line", (line) => {
        // The rest of a paste arrives before the editor closes.
        if (lines.push(line) === 1) process.nextTick(() => editor.close());
      });
      editor.on("SIGINT", () => {
        editor.write(null, { ctrl: true, name: "e" });
        this.#output.write("^C\n");
        resolve({ lines: [""], rest: "" });
        lines.push("");
        editor.close();
      });
      editor.on("SIGCONT", () => editor.prompt(true));
      editor.on("close", () => {
        this.#output.write(lines.length === 0 ? "\n" : "\r\x1b[K");
        resolve({ lines, rest: editor.line });
      });
      editor.prompt();
      editor.write(draft);
    });
  }
}

/** The terminal of this process, if a person can both type and see there. */
export const terminalKeyboard = (): Keyboard | undefined =>
  process.stdin.isTTY && process.stderr.isTTY ? new Keyboard(process.stdin, process.stderr) : undefined;
