import type { Assignment, Command, Redirection } from "unbash";
import type { Site } from "../invocation.ts";
import { invoke } from "../invoke.ts";
import { NONE, type Stream, UNKNOWN_STREAM, union } from "../stream.ts";
import { UNKNOWN } from "../unknown.ts";
import { applyBuiltin, passesOn, rebindsNames } from "./builtins.ts";
import { type Plumbing, readRedirections, rememberOutput } from "./redirections.ts";
import type { Range, Shell } from "./shell.ts";
import { assign, type State } from "./state.ts";
import { expandText, expandWord } from "./words.ts";

/** Bash runs a substitution in an array subscript even if it was quoted, once the text is used as a name or number. */
export const hidesSubstitution = (text: string): boolean => /\w\[[^[\]]*(\$\(|`)/.test(text);

function assignedValue(node: Assignment, shell: Shell): string {
  if (node.value.type === "ArrayValue" || node.index) {
    shell.search(node);
    return UNKNOWN;
  }
  const value = expandText(node.value, shell);
  if (hidesSubstitution(value)) shell.obstruct(node);
  if (shell.analysis.untracked.includes(node.name)) return UNKNOWN;
  return node.append ? (shell.state.variables.get(node.name) ?? UNKNOWN) + value : value;
}

function siteOf(node: Range, shell: Shell, env?: Site["env"], plumbing?: Plumbing): Site {
  const { frame, state } = shell;
  const { exported } = shell.analysis;
  const input = plumbing?.input ?? frame.input;
  return {
    extent: shell.extentOf(node),
    folders: state.folders,
    home: state.variables.get("HOME") ?? UNKNOWN,
    env: env ? { ...frame.env, ...env } : frame.env,
    exports: exported.length > 0 ? { names: exported, values: state.variables } : undefined,
    input,
    output: plumbing?.destination ? [] : frame.output,
    feeders: union(shell.feeders, input?.feeders ?? NONE),
    redirections: plumbing?.files,
    wrapper: frame.wrapper,
    remote: frame.remote,
    depth: frame.depth,
  };
}

function finishOutput(plumbing: Plumbing | undefined, output: Stream[] | undefined, shell: Shell): void {
  if (!plumbing?.destination || !output) return;
  rememberOutput(plumbing, output, shell.analysis);
  // It may have gone to another descriptor that leads to the same reader.
  if (plumbing.destination.length === 0)
    shell.frame.output?.push({ ...UNKNOWN_STREAM, feeders: output.flatMap(({ feeders }) => feeders) });
}

export function runWordless(node: Range, shell: Shell): void {
  invoke(NONE, siteOf(node, shell), shell.analysis, shell);
}

/** Redirections around a compound command are judged as a command with no words. */
export function runRedirected(node: Range, redirects: readonly Redirection[], shell: Shell, body: () => void): void {
  shell.feeders = NONE;
  const plumbing = readRedirections(redirects, shell, shell.analysis);
  const site = siteOf(node, shell, undefined, plumbing);
  if (plumbing.files) invoke(NONE, site, shell.analysis, shell);
  shell.within({ input: site.input, output: site.output }, body);
  finishOutput(plumbing, site.output, shell);
}

/** The names that Bash gives a meaning of its own, beyond running a program. */
export const BUILTINS =
  /^(cd|pushd|popd|export|declare|typeset|local|readonly|read|unset|let|getopts|mapfile|readarray|printf|set|shift|source|\.|exit|hash|test|\[|exec|break|continue|return|command|builtin)$/;

/** `from` is the command's place among all that were found. */
function runBuiltin(node: Command, from: number, shell: Shell): void {
  const { analysis } = shell;
  const call = analysis.calls.slice(from).find((inner) => !passesOn(inner));
  if (!call) return;
  const { program, words, site } = call;
  if (rebindsNames(call) || ((program !== "printf" || words[1] === "-v") && words.some(hidesSubstitution)))
    shell.obstruct(node);
  if (program === "exec" && words.length === 1) shell.frame = { ...shell.frame, input: site.input };
  if (/^(break|continue|return)$/.test(program)) shell.jump();
  const change = applyBuiltin(call, shell.state, analysis);
  shell.state = change?.state ?? shell.state;
  shell.failed = change?.failed;
}

export function runSimple(node: Command, shell: Shell): void {
  const { analysis } = shell;
  shell.feeders = NONE;
  const words: string[] = [];
  if (node.name) expandWord(node.name, shell, words);
  for (const item of node.suffix) {
    if (item.type === "Word") expandWord(item, shell, words);
    else if (item.type === "Assignment") words.push(`${item.name}=${assignedValue(item, shell)}`);
  }
  const { redirects } = node;
  const plumbing = redirects.length > 0 ? readRedirections(redirects, shell, analysis) : undefined;
  // `> file` is `: > file`, which a rule can tell from a redirection around other commands.
  if (words.length === 0 && plumbing?.files && node.prefix.length === redirects.length) words.push(":");
  const before = shell.state;
  let env: Record<string, string> | undefined;
  for (const item of node.prefix) {
    if (item.type !== "Assignment") continue;
    const value = assignedValue(item, shell);
    env ??= Object.create(null) as Record<string, string>;
    env[item.name] = value;
    shell.state = assign(shell.state, item.name, value);
  }
  const assigned = shell.state;
  const site = siteOf(node, shell, env, plumbing);

  const from = analysis.calls.length;
  const call = invoke(words, site, analysis, shell);
  if (BUILTINS.test(call.program)) runBuiltin(node, from, shell);
  shell.functions.call(call, shell);
  // A leading assignment lasts only for its command.
  if (env && words.length > 0) shell.state = shell.state === assigned ? before : restored(before, shell, env);
  finishOutput(plumbing, site.output, shell);
}

function restored(before: State, shell: Shell, env: Readonly<Record<string, string>>): State {
  return Object.keys(env).reduce(
    (state, name) => assign(state, name, before.variables.get(name) ?? UNKNOWN),
    shell.state,
  );
}
