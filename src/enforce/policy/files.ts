import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { MAX_LINE } from "../../../runtime/command/limits.ts";
import type { CommandPolicy, DecideOptions, Decision, FileFact, Subject } from "../../../runtime/command/types.ts";
import { actualFolder } from "../../system/folders.ts";

/** For one line. What is left out is judged as a program of which nothing is known. */
const MAX_FILES = 1024;

/** The text of a script, or else only whether something is there. */
function lookAt(path: string, wantsText: () => boolean): string | boolean {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return false;
    if (!stats.isFile() || stats.size > MAX_LINE || !wantsText()) return true;
    const text = readFileSync(path, "utf8");
    return text.includes("\0") || text;
  } catch {
    // The command could not read it either.
    return false;
  }
}

/** Decides, reading from the disk what the policy wants to know of a line's files. A file of secrets is never read. */
export function decideWithFiles(
  policy: Pick<CommandPolicy, "decide">,
  subject: Subject,
  options: DecideOptions,
): { decision: Decision; files: Record<string, FileFact> } {
  const files: Record<string, FileFact> = {};
  const project = resolve(options.project ?? options.cwd ?? "/");
  for (;;) {
    const decision = policy.decide(subject, { ...options, files });
    const wanted = Object.entries(decision.wants ?? {}).slice(0, MAX_FILES - Object.keys(files).length);
    if (wanted.length === 0) return { decision, files };
    for (const [path, need] of wanted) {
      const isSecret = (): boolean =>
        !path.endsWith("/package.json") && policy.decide({ read: path }, options).categories.includes("secrets");
      const leadsTo = actualFolder(path, project);
      files[path] = leadsTo === resolve(path) ? lookAt(path, () => need === "text" && !isSecret()) : { leadsTo };
    }
  }
}
