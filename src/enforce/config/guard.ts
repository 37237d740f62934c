import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { STRICTNESS } from "../../../runtime/command/levels.ts";
import type { CommandPolicy, DecideOptions, Decision, Mode } from "../../../runtime/command/types.ts";
import { loadExterns } from "../../system/externs.ts";
import { actualFolder, cacheFolder, configFolder, stateFolder } from "../../system/folders.ts";
import { isShipped } from "../../system/resolver.ts";
import { compiledPolicy, instantiatePolicy, type RefusedEntry } from "../policy/cache.ts";
import { interruptible } from "../policy/interruptible.ts";
import type { ConfigFile } from "./file.ts";
import { loadConfig, type Place } from "./load.ts";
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
  decide(command: string | readonly string[], options?: DecideOptions): Decision;
}

interface LoadedPolicy extends Pick<CommandPolicy, "decide"> {
  readonly paths: readonly string[];
}

const directly: typeof interruptible = (work) => work();

export async function loadGuard(options: GuardOptions = {}): Promise<Guard> {
  if (options.mode !== undefined && !MODES.includes(options.mode)) {
    throw new Error(`the mode must be one of ${MODES.join(", ")}, but it is ${options.mode}`);
  }
  const cwd = resolve(options.cwd ?? ".");
  const loaded = await loadConfig({ cwd, project: options.project });
  const withOptions = (config: Config): Config => ({
    ...config,
    ...(options.policy !== undefined && {
      policy: isShipped(options.policy) ? options.policy : resolve(options.policy),
    }),
    ...(options.externs !== undefined && { externs: resolve(options.externs) }),
    ...(options.mode && { safety_mode: options.mode }),
  });
  const config = withOptions(loaded.config);
  const baseline = withOptions(loaded.baseline ?? config);
  const hasUntrustedPolicy = baseline.policy !== config.policy;
  const mayBeSlow = hasUntrustedPolicy || baseline.safety.high_risk_patterns !== config.safety.high_risk_patterns;
  const own = await loadPolicy(config, loaded.files, mayBeSlow ? interruptible : directly);

  // An untrusted file's prefixes and patterns can only add to a policy. Its own policy or mode needs a second opinion.
  const second = hasUntrustedPolicy
    ? await loadPolicy(baseline, loaded.files, directly)
    : baseline.safety_mode !== config.safety_mode && own;

  const trustedFiles = loaded.baseline ? loaded.files.slice(0, -1) : loaded.files;
  const guarded = [
    ...[configFolder(), stateFolder(), cacheFolder()],
    ...[config.audit.path, config.externs].filter((path) => path !== undefined),
    ...loaded.files.map((file) => file.path),
    ...trustedFiles.flatMap((file) => scriptsOf(file.settings, dirname(file.path))),
    ...own.paths,
    ...(second ? second.paths : []),
  ];
  return {
    config,
    cwd,
    notices: loaded.notices,
    decide(command, given = {}) {
      const home = given.home ?? homedir();
      const context = {
        ...given,
        cwd: actualFolder(given.cwd ?? cwd, home),
        home,
        guarded: [...guarded, ...(given.guarded ?? [])],
      };
      const decision = own.decide(command, { ...context, mode: given.mode ?? config.safety_mode });
      if (!second) return decision;
      const floor = second.decide(command, { ...context, mode: given.mode ?? baseline.safety_mode });
      const lead = STRICTNESS[decision.decision] - STRICTNESS[floor.decision];
      return lead > 0 || (lead === 0 && decision.score >= floor.score) ? decision : floor;
    },
  };
}

export function printNotices({ notices }: Pick<Guard, "notices">): void {
  for (const notice of notices) process.stderr.write(`shield: ${notice}\n`);
}

async function loadPolicy(config: Config, files: readonly ConfigFile[], run: typeof directly): Promise<LoadedPolicy> {
  const safety = Object.values(config.safety).some((list) => list.length > 0) ? config.safety : undefined;
  if (!config.policy && !safety) {
    const { standard } = await import("../../library/standard.ts");
    return { decide: (command, options) => standard.decide(command, options), paths: [] };
  }

  const request = { policy: config.policy, safety };
  const compiled = await compiledPolicy(request);
  if ("problem" in compiled) throw refusal(compiled, files);
  const linked = run(() => instantiatePolicy(request, compiled));
  const policy = config.externs ? linked.with({ externs: await loadExterns(config.externs) }) : linked;
  return {
    decide: (command, options) => run(() => policy.decide(command, options)),
    paths: compiled.sources.map((source) => source.path),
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
