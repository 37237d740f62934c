import type { Analysis } from "./analysis.ts";
import { Invocation, type Site } from "./invocation.ts";
import { LimitError, MAX_LINE } from "./limits.ts";
import { expandHome, resolvePath } from "./paths.ts";
import { quoteArgv } from "./quote.ts";
import { runFresh } from "./shell/shell.ts";
import { changesIn } from "./sql.ts";
import { NONE } from "./stream.ts";
import { PATH_EFFECTS } from "./tables.ts";
import type { Language, Subject } from "./types.ts";
import { asBash } from "./windows.ts";

const FILE_EFFECTS = { read: "reads", write: "writes", delete: "deletes" } as const;
const LANGUAGES: readonly Language[] = ["bash", "powershell", "cmd"];

const isArgv = (subject: unknown): subject is readonly string[] =>
  Array.isArray(subject) && subject.every((word) => typeof word === "string");

/** The text that reasons point into. For SQL it is the statements that were found, one to a line. */
export function textOf(subject: Subject): string {
  if (typeof subject === "string") return subject;
  if (isArgv(subject)) return quoteArgv(subject);
  const [[kind, value] = [""], ...others] = Object.entries(subject ?? {});
  if (others.length === 0 && Object.hasOwn(FILE_EFFECTS, kind) && typeof value === "string") return value;
  if (others.length > 0 || kind !== "sql")
    throw new TypeError("A command is a line, a list of strings, or an object with one of read, write, delete and sql");
  const statements: string[][] = [];
  JSON.stringify(value, (_, item: unknown) => {
    if (typeof item === "string") statements.push(changesIn(item));
    return item;
  });
  return statements.flat().join("\n");
}

/** What another tool does is judged as a command with no words. */
function addEffect(kind: string, site: Site, analysis: Analysis): void {
  const { line, places } = analysis;
  const call = new Invocation(NONE, site, analysis.programs);
  const effect = FILE_EFFECTS[kind as keyof typeof FILE_EFFECTS];
  if (effect) call[effect] = [resolvePath(places.cwd.text, expandHome(line, site.home))];
  else if (line !== "") call.statements = line.split("\n");
  analysis.calls.push(call);
}

function findCommands(command: string | readonly string[], shell: Language, site: Site, analysis: Analysis): void {
  const { line } = analysis;
  if (line.length > MAX_LINE) throw new LimitError(`is longer than ${MAX_LINE} characters`);
  if (line.includes("\0")) analysis.obstruct("unparseable", "The line holds a NUL character", site.extent);
  const isForeign = shell !== "bash" && typeof command === "string";
  runFresh(isForeign ? asBash([line], shell, analysis, site.extent) : command, site, analysis);
  // Scripts come last, as a long one may use up the budget. A lead can add more of them.
  for (const [lead, follow] of analysis.leads.sort(([a], [b]) => a.depth - b.depth)) {
    analysis.lead = lead;
    follow();
  }
}

/** Finds all that a subject does. */
export function analyse(subject: Subject, shell: Language, analysis: Analysis): void {
  if (!LANGUAGES.includes(shell))
    throw new TypeError(`The shell is bash, powershell or cmd, not ${JSON.stringify(shell)}`);
  const site: Site = {
    extent: { start: 0, end: analysis.line.length },
    folders: [analysis.places.cwd.text],
    home: analysis.places.home.text,
    env: undefined,
    exports: undefined,
    input: undefined,
    output: undefined,
    feeders: NONE,
    redirections: undefined,
    wrapper: undefined,
    remote: false,
    depth: 0,
  };
  try {
    if (typeof subject === "string" || isArgv(subject)) findCommands(subject, shell, site, analysis);
    else addEffect(Object.keys(subject)[0] as string, site, analysis);
  } catch (error) {
    // Engines name a stack overflow differently, and whatever else went wrong must not let the line through either.
    const cause = error instanceof LimitError ? error.message : `could not be analysed (${error})`;
    if (!analysis.lead?.script) analysis.lead = undefined;
    analysis.obstruct("too-large", `The line ${cause}`, site.extent);
  }
  for (const call of analysis.supplied ? analysis.calls : NONE) {
    for (const effect of call.site.remote ? NONE : PATH_EFFECTS)
      call[effect] = analysis.withTargets(call[effect], effect);
  }
}
