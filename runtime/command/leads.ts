// Commands that a line leads to without spelling them out: those in script files and tasks, and those that an
// undeclared program seems to be handed. They are analysed after the line, so that they cannot use up its budget.
import { memoize } from "../values/memoize.ts";
import type { Analysis } from "./analysis.ts";
import { type Invocation, type Runner, type Site, siteInside } from "./invocation.ts";
import { MAX_SCRIPT_DEPTH } from "./limits.ts";
import { baseName, isInside, type Places, resolvePath } from "./paths.ts";
import { quoteArgv } from "./quote.ts";
import { changesIn } from "./sql.ts";
import { NONE } from "./stream.ts";

/** How many of a program's arguments may come before a command that it is handed. */
const MAX_LEADING_WORDS = 16;

/** Options whose value is for people to read, or to search for. */
const PROSE_OPTION =
  /^-(m|-(message|title|body|description|notes?|comment|reason|summary|text|prompt|pattern|query|grep|regexp?))(=|$)/;

function follow(call: Invocation, script: string | undefined, analysis: Analysis, run: () => void): void {
  const depth = (call.lead?.depth ?? 0) + (script ? 1 : 0);
  if (depth <= MAX_SCRIPT_DEPTH) analysis.leads.push([{ from: call, script: script ?? call.lead?.script, depth }, run]);
}

/** Looks among the arguments for a command or SQL that the policy knows, as in `rtk git reset --hard`. */
export function followArguments(call: Invocation, analysis: Analysis, runner: Runner): void {
  if (!analysis.holds(call, "forwards")) return;
  const { args } = call;
  const { programs } = analysis;
  const guess = (command: string | readonly string[]): void =>
    follow(call, undefined, analysis, () => runner.runApart(command, { ...siteInside(call), output: undefined }, NONE));
  let isFound = false;
  call.statements = call.statements.concat(changesIn(call.site.input?.text ?? ""));
  for (const [index, word] of args.slice(0, MAX_LEADING_WORDS).entries()) {
    if (!word.includes(" ")) {
      const name = word[0] === "-" ? "" : programs.nameOf(word);
      if (isFound || index === args.length - 1 || !programs.knows(name)) continue;
      guess(args.slice(index));
      // `rtk grep "rm -rf /"` is a search, but the `exec` of `acme exec "rm -rf /"` may be no program at all.
      if (!programs.get(name).wraps) return;
      isFound = true;
      continue;
    }
    // In a script, `die "sudo is needed"` is more likely than a quoted command.
    if (call.lead?.script || PROSE_OPTION.test(word) || PROSE_OPTION.test(args[index - 1] ?? "")) continue;
    const text = word.replace(/^--?[\w-]+=/, "");
    call.statements = call.statements.concat(changesIn(text));
    if (text.split(/[;&|]/).some((part) => programs.knows(programs.nameOf(part.trim().split(" ")[0] as string))))
      guess(text);
  }
}

/** The user's own scripts, and not those of the system, of a tool's settings or of a dependency. */
function isLocal(path: string, { home, project, writable }: Places): boolean {
  if (path.includes("/node_modules/")) return false;
  if (isInside(path, project.text) || writable.some(({ text }) => isInside(path, text))) return true;
  return isInside(path, home.text) ? !path.includes("/.") : /^(\/private)?\/tmp\//.test(path);
}

const isShellScript = (text: string): boolean => !text.startsWith("#!") || /^#!.*sh\b/.test(text);

/** A file as an editor on Windows may have saved it. */
const cleaned = (text: string): string => text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");

const tasksIn = /* @__PURE__ */ memoize((text): Readonly<Record<string, unknown>> | null => {
  try {
    return JSON.parse(cleaned(text)).scripts ?? {};
  } catch {
    return null;
  }
}, 256);

/** The folder of the nearest package.json, and its tasks. */
function packageAt(start: string, analysis: Analysis): [folder: string, tasks: ReturnType<typeof tasksIn>] | undefined {
  for (
    let folder = start;
    folder !== "/" && isLocal(`${folder}/`, analysis.places);
    folder = resolvePath(folder, "..").text
  ) {
    const text = analysis.lookUp(`${folder}/package.json`, "text");
    if (text !== false) return [folder, tasksIn(String(text))];
  }
  return undefined;
}

function followTask([name = "", ...args]: readonly string[], site: Site, analysis: Analysis, runner: Runner): void {
  for (const start of site.folders) {
    const [folder, tasks] = packageAt(start, analysis) ?? [];
    // Bun reads more than JSON, so the task may still run.
    if (tasks === null) analysis.obstruct("unparseable", "package.json cannot be read as JSON", site.extent);
    for (const task of [`pre${name}`, name, `post${name}`]) {
      const line = tasks?.[task];
      if (typeof line !== "string") continue;
      const script = task === name ? `${line} ${quoteArgv(args)}` : line;
      follow(site.wrapper as Invocation, `the ${task} script of package.json`, analysis, () =>
        runner.runApart(script, { ...site, folders: [folder as string] }, NONE),
      );
    }
  }
}

/** Follows the files and tasks that the host supplies. Gives the scripts that the line itself has put in such files. */
export function followScripts(call: Invocation, inside: Site, analysis: Analysis, runner: Runner): readonly string[] {
  if (!analysis.files && !analysis.supplied && !call.site.input) return NONE;
  const [program = ""] = call.words;
  const site = { ...inside, output: undefined };
  const written: string[] = [];
  for (const words of [...analysis.each(call, "sources"), program.includes("/") ? call.words : NONE]) {
    const [file] = words;
    if (file === undefined) continue;
    const runsAsShell = (text: string): boolean => words !== call.words || isShellScript(text);
    for (const { text } of analysis.contents(call, [file])) if (runsAsShell(text)) written.push(text);
    for (const { text: path } of site.remote ? NONE : analysis.resolve(call.folders, [file])) {
      const text = isLocal(path, analysis.places) && analysis.lookUp(path, "text");
      if (typeof text === "string" && runsAsShell(cleaned(text)))
        follow(call, baseName(path), analysis, () => runner.runApart(cleaned(text), site, words));
    }
  }
  if (analysis.supplied && !site.remote)
    for (const words of analysis.each(call, "tasks")) if (words.length > 0) followTask(words, site, analysis, runner);
  return written;
}
