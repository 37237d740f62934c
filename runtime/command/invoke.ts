import type { Analysis } from "./analysis.ts";
import { findEffects, reportUnknownCode } from "./effects.ts";
import { Invocation, type Runner, type Site, siteInside } from "./invocation.ts";
import { followArguments, followScripts } from "./leads.ts";
import { LimitError, MAX_NESTING, MAX_WORDS } from "./limits.ts";
import { outputOf } from "./output.ts";
import { quoteArgv } from "./quote.ts";
import { itemsOf, UNKNOWN_STREAM, union } from "./stream.ts";
import { isUnknown, UNKNOWN } from "./unknown.ts";
import { asBash } from "./windows.ts";

/** Puts each item in place of the placeholder. */
const fill = (words: readonly string[], placeholder: string, item: string, { budget }: Analysis): string[] =>
  words.map((word) => {
    const pieces = word.split(placeholder);
    budget.spend(word.length + 8 + (pieces.length - 1) * item.length);
    return pieces.join(item);
  });

/** The commands that a program such as `xargs` builds from a template and its input. */
function substituted(
  call: Invocation,
  template: readonly string[],
  analysis: Analysis,
  isScript = false,
): (readonly string[])[] {
  const [placeholders] = analysis.each(call, "substitutes");
  if (!placeholders) return [template];
  const cut = template.findIndex((word) => word.startsWith(":::"));
  const words = (cut < 0 ? template : template.slice(0, cut)).map((word) =>
    isScript ? word.replace(/\{\d+\}/g, "{}") : word,
  );
  const placeholder = placeholders.find((text) => text !== "" && words.some((word) => word.includes(text)));
  const byLine = isScript || placeholder !== undefined || call.parsed.flag(["-0", "-d"]) === "yes";
  const given = cut < 0 ? itemsOf(call.site.input ?? UNKNOWN_STREAM, byLine) : template.slice(cut + 1);
  // With no template, `parallel` takes each item for a command.
  if (words.length === 0) return isScript ? given.map((item) => [item]) : [];
  const items = isScript ? given.map((item) => quoteArgv([item])) : given;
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

/** The Bash that a command runs, each as one text. */
function scriptsOf(call: Invocation, analysis: Analysis): string[] {
  const scripts = [...analysis.all(call, "script")];
  for (const template of analysis.each(call, "evaluates")) {
    for (const words of substituted(call, template, analysis, true)) scripts.push(words.join(" "));
  }
  for (const language of ["powershell", "batch"] as const) {
    for (const words of analysis.each(call, language)) {
      scripts.push(asBash(words, language === "batch" ? "cmd" : language, analysis, call.site.extent));
    }
  }
  return scripts;
}

function runScripts(
  scripts: readonly string[],
  call: Invocation,
  site: Site,
  analysis: Analysis,
  runner: Runner,
): void {
  for (const script of scripts) {
    if (isUnknown(script)) reportUnknownCode(call, analysis);
    if (script === UNKNOWN || script === "") continue;
    // A script that came in on standard input has used it up.
    runner.runScript(
      script,
      script === site.input?.text ? { ...site, input: undefined } : site,
      call.parsed.program.isDeclared ? analysis.all(call, "parameters") : call.words,
    );
  }
}

/** Analyses the commands that a wrapper runs. Says whether there were any. */
function open(call: Invocation, analysis: Analysis, runner: Runner): boolean {
  const { commands, operands, program } = call.parsed;
  if (!program.wraps && commands.length + call.executes.length === 0) return false;

  const before = analysis.calls.length;
  const site = siteInside(call, call.site.remote || analysis.holds(call, "remote"));
  for (const command of commands) {
    for (const path of command.join().includes("{}") ? operands : [""]) {
      runWords(fill(command, "{}", path, analysis), site, analysis, runner);
    }
  }
  for (const template of analysis.each(call, "runs")) {
    const inner = program.effects.has("substitutes") ? { ...site, input: undefined } : site;
    for (const words of substituted(call, template, analysis)) runWords(words, inner, analysis, runner);
  }
  runScripts(
    scriptsOf(call, analysis).concat(followScripts(call, site, analysis, runner)),
    call,
    site,
    analysis,
    runner,
  );
  return analysis.calls.length > before;
}

/** Records one simple command, with its effects and all that it runs in turn. */
export function invoke(words: readonly string[], site: Site, analysis: Analysis, runner: Runner): Invocation {
  if (site.depth > MAX_NESTING) throw new LimitError(`nests more than ${MAX_NESTING} commands`);
  if (words.length > MAX_WORDS) throw new LimitError(`has a command of more than ${MAX_WORDS} words`);
  analysis.budget.spendCommand();
  for (const word of words) analysis.budget.spend(word.length + 1);
  const call = new Invocation(words, site, analysis.programs, analysis.lead);
  analysis.calls.push(call);
  if (call.parsed.program.isUnknown) {
    call.opaque = true;
    analysis.obstruct("unknown-program", "The program is not known until the line runs", site.extent);
  }
  findEffects(call, analysis);
  const wraps = open(call, analysis, runner);
  if (!wraps && words.length > 1) followArguments(call, analysis, runner);
  if (site.output && words.length > 0 && (!wraps || call.code.length > 0)) {
    const { text, paths } = outputOf(call, analysis);
    analysis.budget.spend(text.length + call.feeders.length * 8 + (paths?.length ?? 0));
    site.output.push({ text, paths, feeders: union(call.feeders, [call.program]) });
  }
  return call;
}
