import { Fault } from "../fault.ts";
import type { Externs } from "../types.ts";
import { Command } from "./command.ts";
import type { Extent, Invocation } from "./invocation.ts";
import { Budget } from "./limits.ts";
import { isInside, type Path, type Places, resolvePath } from "./paths.ts";
import type { Programs } from "./programs.ts";
import { NONE, type Stream } from "./stream.ts";
import type { Effect, Evaluate } from "./tables.ts";
import type { DecideOptions } from "./types.ts";

/** A part of the line that could not be seen through. */
export interface Obstacle {
  readonly rule: "unparseable" | "unknown-program" | "unknown-code" | "too-large" | "program-error";
  readonly message: string;
  readonly extent: Extent;
}

/** Stand-ins for folders that the host did not name. No real path is inside them. */
const SOME_HOME = "/home/(user)";
const SOME_PROJECT = "(project)";

/** All that is found out about one line. */
export class Analysis {
  readonly line: string;
  readonly programs: Programs;
  readonly places: Places;
  readonly cwd: string;
  readonly guarded: readonly string[];
  readonly budget = new Budget();
  /** Each wrapper comes before the commands inside it. */
  readonly calls: Invocation[] = [];
  readonly obstacles: Obstacle[] = [];
  /** What the line has written so far, by path. */
  files: Map<string, Stream> | undefined;
  readonly #state: unknown;
  readonly #externs: Externs;

  constructor(line: string, programs: Programs, options: DecideOptions, externs: Externs) {
    this.line = line;
    this.programs = programs;
    const home = resolvePath("/", options.home || SOME_HOME);
    const cwd = resolvePath(home.text, options.cwd || SOME_PROJECT);
    this.places = { home, project: isInside(home.text, cwd.text) ? undefined : cwd };
    this.cwd = cwd.text;
    this.guarded = options.guarded ?? NONE;
    this.#state = options.state;
    this.#externs = externs;
  }

  obstruct(rule: Obstacle["rule"], message: string, extent: Extent): void {
    this.obstacles.push({ rule, message, extent });
  }

  evaluate(expression: Evaluate, cmd: Command): unknown {
    try {
      return expression(cmd, this.#state, this.#externs);
    } catch (error) {
      if (error instanceof Fault) return error;
      throw error;
    }
  }

  /** The value of one `program` clause. An error in it is reported, and the value is then absent. */
  #clause(call: Invocation, clause: Evaluate): unknown {
    const value = this.evaluate(clause, new Command(call, this));
    if (!(value instanceof Fault)) return value;
    this.obstruct("program-error", `What ${call.program} does cannot be worked out: ${value.cause}`, call.site.extent);
    return undefined;
  }

  /** The texts that each clause of a kind gives, for those clauses that apply. */
  *each(call: Invocation, effect: Effect): Generator<readonly string[]> {
    for (const clause of call.parsed.program.effects[effect] ?? NONE) {
      const value = this.#clause(call, clause);
      if (value === undefined) continue;
      const texts = [value].flat(2).map(String);
      this.budget.spend(texts.reduce((size, text) => size + text.length + 1, 0));
      yield texts;
    }
  }

  all(call: Invocation, effect: Effect): readonly string[] {
    return call.parsed.program.effects[effect] ? [...this.each(call, effect)].flat() : NONE;
  }

  holds(call: Invocation, effect: Effect): boolean {
    return call.parsed.program.effects[effect]?.some((clause) => this.#clause(call, clause) === true) ?? false;
  }

  /** Each path as it would resolve in each of the folders. */
  resolve(folders: readonly string[], paths: readonly string[]): Path[] {
    const resolved: Path[] = [];
    for (const path of paths) {
      if (path === "") continue;
      for (const folder of folders) {
        this.budget.spend(folder.length + path.length);
        resolved.push(resolvePath(folder, path));
        if (path[0] === "/") break;
      }
    }
    return resolved;
  }

  remember(path: string, content: Stream): void {
    this.files ??= new Map();
    this.files.set(path, content);
  }

  /** What the line is known to have put in these files, or to send to the command's standard input. */
  contents(call: Invocation, files: readonly string[]): Stream[] {
    return files.flatMap((file) => {
      if (/^(-|\/dev\/stdin|\/(dev|proc\/self)\/fd\/0)$/.test(file)) return call.site.input ?? [];
      return this.files ? this.resolve(call.folders, [file]).flatMap(({ text }) => this.files?.get(text) ?? []) : [];
    });
  }
}
