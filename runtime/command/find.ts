import type { Arguments } from "./arguments.ts";

const RUNS = /^-(exec|ok)(dir)?$/;
const ACTS = /^-(exec|ok|delete|f?print|f?ls)/;

/** One alternative of a `find` expression: what lies between two `-o`. */
interface Branch {
  glob?: string;
  acts?: boolean;
  prunes?: boolean;
}

/** The glob, below a starting folder, that a test such as `-name '*.log'` narrows the search to. */
function narrowing(test: string, value: string): string | undefined {
  if (/^-i?name$/.test(test)) return `**/${value}`;
  return /^-i?(path|wholename)$/.test(test) ? `**/${value.replace(/^[*.]\//, "")}` : undefined;
}

/** Reads the arguments of `find`. Its operands become globs for the paths that it would find. */
export function readFind(args: readonly string[], into: Arguments): void {
  let index = 0;
  while (/^-([HLPEXdsx-]|O\d)$/.test(args[index] ?? "")) index++;
  const folders: string[] = [];
  for (; index < args.length && !/^[-(!]/.test(args[index] as string); index++) folders.push(args[index] as string);

  let branch: Branch = {};
  const branches = [branch];
  let negatedGroup = false;
  for (; index < args.length; index++) {
    const name = args[index] as string;
    const negated: boolean = negatedGroup || /^(!|-not)$/.test(args[index - 1] ?? "");
    const value = into.program.takes.has(name) ? args[++index] : undefined;
    into.options.push({ name, value });
    if (name === "(") negatedGroup = negated;
    else if (name === "-prune") branch.prunes = true;
    else if (/^(-o|-or|,)$/.test(name)) {
      branch = {};
      branches.push(branch);
    } else if (ACTS.test(name)) branch.acts = true;
    else if (!negated && !branch.acts && value !== undefined) branch.glob ??= narrowing(name, value);

    if (!RUNS.test(name)) continue;
    const start = ++index;
    while (index < args.length && args[index] !== ";" && !(args[index] === "+" && args[index - 1] === "{}")) index++;
    into.commands.push(args.slice(start, index));
  }

  const globs = new Set(branches.filter(({ acts, prunes }) => acts || !prunes).map(({ glob }) => glob ?? "**"));
  if (globs.size === 0) for (const { glob } of branches) globs.add(glob ?? "**");
  if (folders.length === 0) folders.push(".");
  // Past this many, the filters are dropped, which only widens what counts as found.
  const isCrowded = folders.length * globs.size * (into.commands.length + 1) > 256;
  for (const folder of folders) for (const glob of isCrowded ? ["**"] : globs) into.operands.push(`${folder}/${glob}`);
  into.written = folders;
}
