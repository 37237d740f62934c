import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import type { Agent } from "../../../runtime/agent/types.ts";
import type { CommandPolicy, DecideOptions, Decision, Mode, Subject } from "../../../runtime/command/types.ts";
import { loadExterns } from "../../system/externs.ts";
import { actualFolder, cacheFolder, configFolder, stateFolder } from "../../system/folders.ts";
import { isShipped } from "../../system/resolver.ts";
import {
  compiledPolicy,
  definitionOf,
  instantiateAgent,
  instantiatePolicy,
  type RefusedEntry,
} from "../policy/cache.ts";
import { decideWithFiles } from "../policy/files.ts";
import { inTime, interruptible } from "../policy/interruptible.ts";
import { withoutEchoes } from "../policy/lower.ts";
import { objecting, stricter } from "../policy/tighten.ts";
import type { ConfigFile } from "./file.ts";
import { type LoadedConfig, loadConfig, type Opinion, type Place, projectRoot } from "./load.ts";
import { errorAt } from "./position.ts";
import { type Config, MODES } from "./schema.ts";
import { scriptsOf } from "./scripts.ts";

/** Commands would run in `cwd`. Each of the others takes the place of the configuration's setting. */
export interface GuardOptions extends Place {
  readonly policy?: string | undefined;
  readonly mode?: Mode | undefined;
  readonly externs?: string | undefined;
}

/** The configuration and the command policy that are in force in a folder. */
export interface Guard {
  readonly config: Config;
  readonly cwd: string;
  /** What the user should be told. */
  readonly notices: readonly string[];
  /** Gives the policy the project's root, the free folders and the scripts that the line would run. */
  decide(subject: Subject, options?: DecideOptions): Decision;
}

/** An agent in one of the configuration's policy files. */
interface ConfiguredAgent {
  /** As the setting names it. */
  readonly policy: string;
  /** Whether it is the user's own or the nearest trusted project's, and not one that can only tighten. */
  readonly isMain: boolean;
  readonly extendsCoding: boolean;
  /** Stops work that takes too long. */
  readonly run: typeof inTime;
  link(configured: Pick<CommandPolicy, "decide">): Agent;
}

interface LoadedPolicy extends Pick<CommandPolicy, "decide"> {
  readonly paths: readonly string[];
  readonly agent?: Omit<ConfiguredAgent, "isMain"> | undefined;
}

export async function loadGuard(options: GuardOptions = {}): Promise<Guard> {
  return guardOf(await loadConfig(options), options);
}

/** From here on the user's own code can run, in `externs`. */
export async function guardOf(
  loaded: LoadedConfig,
  options: GuardOptions,
): Promise<Guard & { agents: ConfiguredAgent[] }> {
  if (options.mode !== undefined && !MODES.includes(options.mode)) {
    throw new Error(`the mode must be one of ${MODES.join(", ")}, but it is ${options.mode}`);
  }
  const cwd = resolve(options.cwd ?? ".");
  const config = withOptions(loaded.config, options);
  const { files, untrusted = [], lapsed, notices } = loaded;
  const hasUntrustedPatterns = untrusted.some(({ settings }) => settings.safety?.high_risk_patterns?.length);
  const policies: LoadedPolicy[] = [];
  for (const opinion of loaded.opinions ?? [{ config, isTrusted: true }]) {
    const isTrusted = opinion.isTrusted && !hasUntrustedPatterns;
    policies.push(await loadPolicy({ config: withOptions(opinion.config, options), isTrusted }, files));
  }

  const guarded = [
    ...[configFolder(), stateFolder(), cacheFolder()],
    ...[config.audit.path, config.externs].filter((path) => path !== undefined),
    ...files.map((file) => file.path),
    ...files.flatMap((file) => (untrusted.includes(file) ? [] : scriptsOf(file.settings, dirname(file.path)))),
    ...policies.flatMap((policy) => policy.paths),
  ];
  const all: Pick<CommandPolicy, "decide"> = {
    decide: (subject, context) => policies.map((policy) => policy.decide(subject, context)).reduce(stricter),
  };
  return {
    config,
    cwd,
    notices,
    agents: policies.flatMap(({ agent }, index) => (agent ? { ...agent, isMain: index === policies.length - 1 } : [])),
    decide(subject, given = {}) {
      const home = given.home ?? homedir();
      const folder = actualFolder(given.cwd ?? cwd, home);
      const context = {
        tmpdir: process.env.TMPDIR,
        ...given,
        cwd: folder,
        home,
        project: given.project ? actualFolder(given.project, home) : projectRoot(folder),
        writable: [...config.writable, ...(given.writable ?? [])],
        guarded: [...guarded, ...(given.guarded ?? [])],
      };
      const decision = given.files ? all.decide(subject, context) : decideWithFiles(all, subject, context).decision;
      const isCommand = typeof subject === "string" || Array.isArray(subject);
      return lapsed && isCommand
        ? objecting(decision, subject, { rule: "trust-lapsed", message: lapsed, decision: "confirm" })
        : decision;
    },
  };
}

function withOptions(config: Config, { policy, externs, mode }: GuardOptions): Config {
  return {
    ...config,
    ...(policy !== undefined && { policy: isShipped(policy) ? policy : resolve(policy) }),
    ...(externs !== undefined && { externs: resolve(externs) }),
    ...(mode && { safety_mode: mode }),
  };
}

export function printNotices({ notices }: Pick<Guard, "notices">): void {
  for (const notice of notices) process.stderr.write(`shield: ${notice}\n`);
}

async function loadPolicy({ config, isTrusted }: Opinion, files: readonly ConfigFile[]): Promise<LoadedPolicy> {
  const inMode = (options: DecideOptions = {}): DecideOptions => ({
    ...options,
    mode: options.mode ?? config.safety_mode,
  });
  const safety = Object.values(config.safety).some((list) => list.length > 0) ? config.safety : undefined;
  if (!config.policy && !safety) {
    const { standard } = await import("../../library/standard.ts");
    return { decide: (command, options) => standard.decide(command, inMode(options)), paths: [] };
  }

  const request = { policy: config.policy, safety };
  const compiled = await compiledPolicy(request);
  if ("problem" in compiled) throw refusal(compiled, files);
  const run: typeof inTime = isTrusted ? (work) => work() : interruptible;
  const externs = config.externs ? await loadExterns(config.externs) : {};
  // Most of a hook's events are results and prompts, which never get as far as a decision.
  let policy: CommandPolicy | undefined;
  const decide: CommandPolicy["decide"] = (subject, options) => {
    policy ??= instantiatePolicy(request, compiled).with({ externs });
    return policy.decide(subject, inMode(options));
  };
  const { agent } = compiled;
  return {
    decide: (command, options) => withoutEchoes(run(() => decide(command, options))),
    paths: compiled.sources.map((source) => source.path),
    agent: agent && {
      policy: config.policy ?? "",
      extendsCoding: agent.extendsCoding,
      run: isTrusted ? inTime : interruptible,
      link: (configured) => run(() => instantiateAgent(definitionOf(agent), configured).with({ externs })),
    },
  };
}

function refusal({ list, entry, problem }: RefusedEntry, files: readonly ConfigFile[]): Error {
  const message = `bad entry ${JSON.stringify(entry)} in safety.${list}: ${problem}`;
  for (const file of files) {
    const index = file.settings.safety?.[list]?.indexOf(entry) ?? -1;
    if (index >= 0) return errorAt(file, ["safety", list, index], message);
  }
  return new Error(message);
}
