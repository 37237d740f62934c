import type { Analysis } from "./analysis.ts";
import { declaredOutput, findEffects, reportUnknownCode } from "./effects.ts";
import { Invocation, type Site } from "./invocation.ts";
import { LimitError, MAX_NESTING, MAX_WORDS } from "./limits.ts";
import { builtinOutput } from "./shell/output.ts";
import { itemsOf, NONE, type Stream, UNKNOWN_STREAM, union } from "./stream.ts";
import { isUnknown, UNKNOWN } from "./unknown.ts";

/** Analyses Bash text that a command runs. `parameters` are its `$0`, `$1` and so on. */
export interface Runner {
  runScript(script: string, site: Site, parameters: readonly string[]): void;
}

/** Puts each item in place of the placeholder. */
const fill = (words: readonly string[], placeholder: string, item: string, { budget }: Analysis): string[] =>
  words.map((word) => {
    const pieces = word.split(placeholder);
    budget.spend(word.length + 8 + (pieces.length - 1) * item.length);
    return pieces.join(item);
  });

/** The commands that a program such as `xargs` builds from a template and its input. */
function substituted(call: Invocation, template: readonly string[], analysis: Analysis): (readonly string[])[] {
  const [placeholders] = analysis.each(call, "substitutes");
  if (!placeholders) return [template];
  const cut = template.findIndex((word) => word.startsWith(":::"));
  const words = cut < 0 ? template : template.slice(0, cut);
  const items = cut < 0 ? itemsOf(call.site.input ?? UNKNOWN_STREAM) : template.slice(cut + 1);
  if (words.length === 0) return [];
  const placeholder = placeholders.find((text) => text !== "" && words.some((word) => word.includes(text)));
  if (placeholder === undefined) return [[...words, ...items]];
  return items.map((item) => fill(words, placeholder, item, analysis));
}

function runWords(words: readonly string[], site: Site, analysis: Analysis, runner: Runner): void {
  const start = words.findIndex((word) => word !== "-" && !/^\w+=/.test(word));
  if (start < 0) return;
  const assigned = words.slice(0, start).flatMap((word) => (word === "-" ? [] : [word.split(/=(.*)/s, 2)]));
  const inner = assigned.length > 0 ? { ...site, env: { ...site.env, ...Object.fromEntries(assigned) } } : site;
  invoke(words.slice(start), inner, analysis, runner);
}

/** The scripts that a file holds, when the line itself wrote it and now runs it by its path. */
function writtenScripts(call: Invocation, analysis: Analysis): readonly string[] {
  const path = call.words[0];
  if (!analysis.files || !path?.includes("/")) return NONE;
  const texts = analysis.contents(call, [path]).map(({ text }) => text);
  return texts.filter((text) => !text.startsWith("#!") || /^#!.*sh\b/.test(text));
}

/** Analyses the commands that a wrapper runs. Says whether there were any. */
function open(call: Invocation, analysis: Analysis, runner: Runner): boolean {
  const { commands, operands, program } = call.parsed;
  const written = writtenScripts(call, analysis);
  if (!program.wraps && commands.length + written.length === 0) return false;

  const before = analysis.calls.length;
  const remote = call.site.remote || analysis.holds(call, "remote");
  const { folders, feeders } = call;
  const site: Site = {
    ...call.site,
    folders,
    feeders,
    remote,
    redirections: undefined,
    wrapper: call,
    depth: call.site.depth + 1,
  };
  for (const command of commands) {
    for (const path of command.join().includes("{}") ? operands : [""]) {
      runWords(fill(command, "{}", path, analysis), site, analysis, runner);
    }
  }
  for (const template of analysis.each(call, "runs")) {
    const inner = program.effects.has("substitutes") ? { ...site, input: undefined } : site;
    for (const words of substituted(call, template, analysis)) runWords(words, inner, analysis, runner);
  }
  const scripts = written.concat(analysis.all(call, "script"));
  for (const template of analysis.each(call, "evaluates")) {
    for (const words of substituted(call, template, analysis)) scripts.push(words.join(" "));
  }
  for (const script of scripts) {
    if (isUnknown(script)) reportUnknownCode(call, analysis);
    if (script === UNKNOWN || script === "") continue;
    // A script that came in on standard input has used it up.
    runner.runScript(
      script,
      script === site.input?.text ? { ...site, input: undefined } : site,
      analysis.all(call, "parameters"),
    );
  }
  return analysis.calls.length > before;
}

/** Records one simple command, with its effects and all that it runs in turn. */
export function invoke(words: readonly string[], site: Site, analysis: Analysis, runner: Runner): Invocation {
  if (site.depth > MAX_NESTING) throw new LimitError(`nests more than ${MAX_NESTING} commands`);
  if (words.length > MAX_WORDS) throw new LimitError(`has a command of more than ${MAX_WORDS} words`);
  analysis.budget.spendCommand();
  for (const word of words) analysis.budget.spend(word.length + 1);
  const call = new Invocation(words, site, analysis.programs);
  analysis.calls.push(call);
  if (call.parsed.program.isUnknown) {
    call.opaque = true;
    analysis.obstruct("unknown-program", "The program is not known until the line runs", site.extent);
  }
  findEffects(call, analysis);
  const wraps = open(call, analysis, runner);
  if (site.output && words.length > 0 && (!wraps || call.code.length > 0)) {
    const { text, paths }: Omit<Stream, "feeders"> = builtinOutput(call) ?? declaredOutput(call, analysis);
    analysis.budget.spend(text.length + call.feeders.length * 8 + (paths?.length ?? 0));
    site.output.push({ text, paths, feeders: union(call.feeders, [call.program]) });
  }
  return call;
}
