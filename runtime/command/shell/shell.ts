import type { AndOr, CompoundList, ParsedScript, Pipeline, PipelineNode, Statement, SyntaxNode } from "unbash";
import type { Analysis } from "../analysis.ts";
import type { Extent, Invocation, Runner, Site } from "../invocation.ts";
import { invoke } from "../invoke.ts";
import { type Budget, LimitError, MAX_NESTING } from "../limits.ts";
import { concatenate, NONE, type Stream, UNKNOWN_STREAM, union } from "../stream.ts";
import { UNKNOWN } from "../unknown.ts";
import { passesOn } from "./builtins.ts";
import { runAndOr, runCompound } from "./control.ts";
import { Functions } from "./functions.ts";
import { BUILTINS, hidesSubstitution, runRedirected, runSimple } from "./simple.ts";
import { assign, initialState, merge, type State } from "./state.ts";
import unbash from "./unbash.lazy.ts";
import type { Surroundings } from "./words.ts";

/** What the commands in one stretch of script have in common. */
export interface Frame extends Pick<Site, "extent" | "env" | "input" | "output" | "wrapper" | "remote" | "depth"> {
  /** Where the script's text starts in the line. Absent if it is not there as it stands; `extent` then serves. */
  readonly offset: number | undefined;
  /** Inside a pipeline or in the background. */
  readonly forked: boolean;
}

export interface Range {
  readonly pos: number;
  readonly end: number;
}

const frameOf = ({ extent, env, input, output, wrapper, remote, depth }: Site, offset: number | undefined): Frame => ({
  extent,
  env,
  input,
  output,
  wrapper,
  remote,
  depth,
  offset,
  forked: false,
});

/** Walks Bash syntax as one shell process would run it, without running anything. */
export class Shell implements Surroundings, Runner {
  readonly analysis: Analysis;
  readonly budget: Budget;
  readonly functions: Functions;
  frame: Frame;
  state: State;
  /** The state if the last command failed, where that differs. */
  failed: State | undefined;
  /** The programs that ran in the substitutions of the command being expanded. */
  feeders: readonly string[] = NONE;
  /** The states at each `break`, `continue` and `return`. Absent outside loops and functions. */
  #jumps: State[] | undefined;

  constructor(analysis: Analysis, functions: Functions, frame: Frame, state: State) {
    if (frame.depth > MAX_NESTING) throw new LimitError(`nests more than ${MAX_NESTING} commands`);
    this.analysis = analysis;
    this.budget = analysis.budget;
    this.functions = functions;
    this.frame = frame;
    this.state = state;
  }

  runScript(script: string, site: Site, parameters: readonly string[]): void {
    // Finding the script in its command is a search, and one command can hold thousands of scripts.
    this.budget.spend((site.extent.end - site.extent.start) >> 4);
    const frame = frameOf(site, locate(this.analysis, script, site));
    const name = site.wrapper && isInShell(site.wrapper, this.frame.wrapper) ? site.wrapper.program : "";
    if (name === "eval" || name === "source" || name === ".") {
      this.within(frame, () => this.script(unbash().parse(script)));
    } else if (name === "trap") {
      // It runs with the variables of some later moment, so it is analysed now and when the shell ends.
      const run = (): void => this.fork(frame).script(unbash().parse(script));
      run();
      this.functions.traps.push(run);
    } else {
      const state = initialState(site, parameters, this.analysis.places.tmpdir);
      new Shell(this.analysis, this.functions, frame, state).script(unbash().parse(script));
    }
  }

  runApart(command: string | readonly string[], site: Site, parameters: readonly string[]): void {
    runFresh(command, site, this.analysis, parameters);
  }

  fork(changes: Partial<Frame>): Shell {
    return new Shell(this.analysis, this.functions, { ...this.frame, ...changes }, this.state);
  }

  within(changes: Partial<Frame>, body: () => void): void {
    const outer = this.frame;
    this.frame = { ...outer, ...changes };
    body();
    this.frame = outer;
  }

  extentOf({ pos, end }: Range): Extent {
    const { offset, extent } = this.frame;
    const { length } = this.analysis.line;
    return offset === undefined
      ? extent
      : { start: Math.min(offset + pos, length), end: Math.min(offset + end, length) };
  }

  obstruct(node: Range): void {
    this.analysis.obstruct(
      "unknown-code",
      "This can make Bash run something that the line does not show",
      this.extentOf(node),
    );
  }

  /** From here on, what is printed depends on which way the line goes. */
  branch(): void {
    this.frame.output?.push(UNKNOWN_STREAM);
  }

  jump(): void {
    if (this.#jumps?.push(this.state)) this.state = { ...this.state, gone: true };
  }

  catchJumps(body: () => void): void {
    const outer = this.#jumps;
    const jumps = outer ?? [];
    this.#jumps = jumps;
    body();
    this.#jumps = outer;
    this.budget.spend(jumps.length * 64);
    this.state = jumps.reduce(merge, this.state);
  }

  script(script: ParsedScript | undefined): void {
    const [error] = script ? (script.errors ?? NONE) : [{ message: "it is nested too deeply", pos: 0 }];
    // Backticks with escapes have positions in a text of their own.
    if (script?.source !== undefined) this.frame = { ...this.frame, offset: undefined };
    if (error) {
      const extent = script
        ? this.extentOf({ pos: Math.max(script.pos, Math.min(error.pos, script.end - 1)), end: script.end })
        : this.frame.extent;
      this.analysis.obstruct("unparseable", `This cannot be read as Bash: ${error.message}`, extent);
    }
    if (script) this.list(script);
  }

  list({ commands }: { readonly commands: readonly Statement[] }): void {
    for (const { command, background } of commands) {
      if (background) this.fork({ forked: true }).run(command);
      else this.run(command);
      this.state = merge(this.state, this.failed);
      this.failed = undefined;
    }
  }

  run(node: PipelineNode | AndOr | CompoundList): void {
    if (node.type === "Command") runSimple(node, this);
    else if (node.type === "CompoundList") this.list(node);
    else if (node.type === "AndOr") runAndOr(node, this);
    else if (node.type === "Pipeline") this.#pipeline(node);
    else if (node.type === "Function") this.functions.define(node, this);
    else if (node.type === "Redirected") runRedirected(node, node.redirects, this, () => this.run(node.command));
    else if (node.type !== "Coproc") runCompound(node, this);
    else this.fork({ forked: true, input: UNKNOWN_STREAM }).run(node.body);
  }

  #pipeline({ commands }: Pipeline): void {
    const [only] = commands;
    if (only && commands.length === 1) {
      // After `!`, success and failure have changed places.
      this.list({ commands: [{ command: only } as Statement] });
      return;
    }
    let { input } = this.frame;
    commands.forEach((command, index) => {
      const output = index === commands.length - 1 ? this.frame.output : [];
      this.fork({ input, output, forked: true }).run(command);
      if (output) input = concatenate(output);
    });
  }

  capture(script: ParsedScript | undefined): Stream {
    const output: Stream[] = [];
    this.fork({ output, forked: true, depth: this.frame.depth + 1 }).script(script);
    const stream = output.length > 0 ? concatenate(output) : UNKNOWN_STREAM;
    this.feeders = union(this.feeders, stream.feeders);
    return stream;
  }

  connect(script: ParsedScript | undefined, operator: "<" | ">"): string {
    const path = `/dev/fd/${63 + this.analysis.calls.length}`;
    if (operator === "<") this.analysis.remember(path, this.capture(script));
    else
      this.fork({
        input: { text: UNKNOWN, feeders: this.frame.input?.feeders ?? NONE },
        depth: this.frame.depth + 1,
      }).script(script);
    return path;
  }

  search(node: SyntaxNode): void {
    if (node.type === "Script") {
      this.capture(node);
      return;
    }
    if (node.type === "ParameterExpansion" && node.operation?.operator.endsWith("="))
      this.state = assign(this.state, node.parameter, UNKNOWN);
    if (
      (node.type === "SingleQuoted" && hidesSubstitution(node.value)) ||
      (node.type === "Transform" && node.operand.text === "P")
    )
      this.obstruct(node);
    if ("script" in node && !node.script) this.script(undefined);
    unbash().forEachChild(node, (child) => this.search(child));
  }
}

/** Where a script stands in the line, so that a reason can point inside it. */
function locate({ line, lead }: Analysis, script: string, { extent }: Site): number | undefined {
  const offset = script === line ? 0 : lead?.script ? -1 : line.indexOf(script, extent.start);
  return offset < 0 ? undefined : offset;
}

/** Whether the shell itself runs a command: directly, or through `command` or `builtin`. */
function isInShell({ site: { wrapper } }: Invocation, shell: Invocation | undefined): boolean {
  return wrapper === shell || (wrapper !== undefined && passesOn(wrapper) && isInShell(wrapper, shell));
}

const SPECIAL = /[^\w ./:=,%+@*-]|^ | $| {2}/;
const KEYWORDS = /^(if|then|elif|else|fi|for|select|while|until|do|done|in|case|esac|function|coproc|time)$|=/;

/** Many lines are only words with a space between them, and need no parser. */
function plainWords(line: string): string[] | undefined {
  if (line === "" || SPECIAL.test(line)) return undefined;
  const words = line.split(" ");
  return KEYWORDS.test(words[0] as string) || BUILTINS.test(words[0] as string) ? undefined : words;
}

/** Analyses a script or an argv in a shell of its own. */
export function runFresh(
  command: string | readonly string[],
  site: Site,
  analysis: Analysis,
  parameters: readonly string[] = NONE,
): void {
  const offset = typeof command === "string" ? locate(analysis, command, site) : undefined;
  const state = initialState(site, parameters, analysis.places.tmpdir);
  const shell = new Shell(analysis, new Functions(), frameOf(site, offset), state);
  const words = typeof command === "string" ? plainWords(command) : command;
  if (words) invoke(words, site, analysis, shell);
  else shell.script(unbash().parse(command as string));
  shell.functions.finish(shell);
}
