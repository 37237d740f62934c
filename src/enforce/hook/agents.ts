// The agents that the hook enforces in a folder.
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import type { Agent } from "../../../runtime/agent/types.ts";
import { textOf } from "../../../runtime/command/subject.ts";
import type { DecideOptions, Decision, Subject } from "../../../runtime/command/types.ts";
import { isObject } from "../../../runtime/json.ts";
import { actualFolder } from "../../system/folders.ts";
import { type Guard, type GuardOptions, guardOf } from "../config/guard.ts";
import { type LoadedConfig, loadConfig, projectRoot, upFrom } from "../config/load.ts";
import { instantiateAgent } from "../policy/cache.ts";
import { defineCoding } from "../policy/coding.ts";
import { inTime } from "../policy/interruptible.ts";
import { stricter } from "../policy/tighten.ts";
import { HOSTS, type HostName } from "./hosts/index.ts";
import type { CommonCall } from "./hosts/tools.ts";

export interface HookAgent {
  readonly agent: Agent;
  /** Its policy file, unless it is the main agent. Each agent has a session of its own. */
  readonly besides?: string;
  /** Whether it is `coding` as shipped, which reads nothing of a session but its marks. */
  readonly isShipped: boolean;
  /** Stops work that takes too long. */
  readonly run: typeof inTime;
}

/** What the command policy said of a line, a path or SQL. */
export interface Heard {
  readonly subject: Subject;
  readonly decision: Decision;
}

export interface HookPolicy {
  readonly guard: Guard;
  /** The main one first. The others come from files that can only tighten, and the strictest verdict stands. */
  readonly agents: readonly [HookAgent, ...HookAgent[]];
  stateFor(call: CommonCall): { readonly project: string; readonly home: string };
  /** The command policy's last decision since this was last asked, which says more than an agent's verdict. */
  takeHeard(): Heard | undefined;
}

/** `project` is where the agent was started. */
export async function hookPolicy(
  host: HostName,
  options: GuardOptions & { readonly home?: string } = {},
  loaded?: LoadedConfig,
): Promise<HookPolicy> {
  const guard = await guardOf(loaded ?? (await loadConfig(options)), options);
  const { home = homedir() } = options;
  const { settings, ownFolders } = HOSTS[host];
  const guarded = Object.values(HOSTS).map((other) => resolve(other.settings.folder(), other.settings.file));

  let heard: Heard | undefined;
  const configured = {
    decide(subject: Subject, given: DecideOptions = {}): Decision {
      const writable = ownFolders(settings.folder().replace(homedir(), () => home)).flatMap((pattern) =>
        foldersNamed(pattern, subject),
      );
      const decisions = throughLinks(subject, home).map((each) => guard.decide(each, { ...given, writable, guarded }));
      heard = { subject, decision: decisions.reduce(stricter) };
      return heard.decision;
    },
  };

  const main = guard.agents.find(({ isMain, extendsCoding }) => isMain && extendsCoding);
  const others = guard.agents.filter(
    ({ policy }, index, all) => policy !== main?.policy && all.findIndex((other) => other.policy === policy) === index,
  );
  const roots = [options.project ?? []].flat().map((start) => projectRoot(actualFolder(start, home)));
  // An agent that was started in the home folder works on whichever project it has gone into.
  const projects = roots.filter((root) => !upFrom(home).includes(root));
  return {
    guard,
    agents: [
      main
        ? { agent: main.link(configured), isShipped: false, run: main.run }
        : {
            agent: instantiateAgent(defineCoding, configured),
            isShipped: true,
            run: guard.config.policy ? inTime : (work) => work(),
          },
      ...others.map(({ link, policy, run }) => ({ agent: link(configured), besides: policy, isShipped: false, run })),
    ],
    stateFor({ arguments: { path, cwd } }) {
      const place = `${actualFolder(String(path ?? cwd ?? guard.cwd), home)}${sep}`;
      const project = projects.find((root) => place.startsWith(root + sep)) ?? projects[0];
      return { project: project ?? projectRoot(actualFolder(guard.cwd, home)), home };
    },
    takeHeard() {
      const last = heard;
      heard = undefined;
      return last;
    },
  };
}

/** A policy takes no pattern for a folder, so a `*` is filled in from what the subject names. */
function foldersNamed(pattern: string, subject: Subject): string[] {
  const [above = "", below] = pattern.split("*");
  if (below === undefined) return [pattern];
  const names = textOf(subject).matchAll(new RegExp(`${basename(above)}[/\\\\]([\\w.-]+)`, "g"));
  return Array.from(names, ([, name = ""]) => join(above, name, below));
}

/** A file tool follows links, so it is judged for where the path leads as well. */
function throughLinks(subject: Subject, home: string): Subject[] {
  const [[effect, path] = []] = isObject(subject) ? Object.entries(subject) : [];
  if (typeof path !== "string" || effect === "sql") return [subject];
  // Deleting a link leaves what it points to.
  const actual =
    effect === "delete" ? join(actualFolder(dirname(path), home), basename(path)) : actualFolder(path, home);
  return actual === path ? [subject] : [subject, { [effect as "read"]: actual }];
}
