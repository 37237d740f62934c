import { lstatSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { fileError } from "../files/read.ts";
import { configFolder } from "../folders.ts";
import { type ConfigFile, readConfigFile } from "./file.ts";
import { overlay, tighteningOnly } from "./layers.ts";
import { type Config, DEFAULTS } from "./schema.ts";
import { trustOf } from "./trust.ts";

export const PROJECT_FILE = ".shield.toml";

export interface LoadedConfig {
  readonly config: Config;
  /** Present when `config` takes in an untrusted project file: the settings without that file. */
  readonly baseline?: Config;
  readonly files: readonly ConfigFile[];
  /** What the user should be told. */
  readonly notices: readonly string[];
}

/** Reads `SHIELD_CONFIG` alone if it is set; otherwise the user's file, and the nearest project's on top of it. */
export async function loadConfig({ cwd = "." }: { readonly cwd?: string | undefined } = {}): Promise<LoadedConfig> {
  const named = process.env.SHIELD_CONFIG;
  if (named && !isAbsolute(named)) throw new Error(`SHIELD_CONFIG must be an absolute path, but it is ${named}`);
  const userPath = named || join(configFolder(), "config.toml");
  const user = named || isPresent(userPath) ? [readConfigFile(userPath)] : [];
  const baseline = overlay(DEFAULTS, user[0]?.settings ?? {});

  const projectPath = named ? undefined : findProjectFile(cwd);
  if (!projectPath) return { config: baseline, files: user, notices: [] };
  const project = readProjectFile(projectPath);
  const files = [...user, project];
  const trust = await trustOf(project);
  if (trust.isTrusted) return { config: overlay(baseline, project.settings), files, notices: [] };

  const { kept, ignored } = tighteningOnly(project.settings, baseline);
  const limits = [
    ...(ignored.length > 0 ? [`Ignored: ${ignored.join(", ")}.`] : []),
    ...(kept.policy ? ["Its policy cannot allow what yours does not."] : []),
  ];
  const notice = `${project.path} is not trusted${trust.changed ? ` (${trust.changed} has changed)` : ""}, so it can only tighten. ${limits.join(" ")} Read it, then run \`shield trust\`.`;
  return { config: overlay(baseline, kept), baseline, files, notices: limits.length > 0 ? [notice] : [] };
}

/** The nearest project file, walking up from a folder. */
export function findProjectFile(cwd: string): string | undefined {
  for (let folder = resolve(cwd); ; folder = dirname(folder)) {
    const path = join(folder, PROJECT_FILE);
    if (isPresent(path)) return path;
    if (folder === dirname(folder)) return undefined;
  }
}

/** Its hooks run in its own folder, so that a relative argument names the file that was trusted. */
export function readProjectFile(path: string): ConfigFile {
  // Reading a pipe or a device would never end.
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new Error(`${path} is not a regular file`);
  const file = readConfigFile(path);
  const pre_exec = file.settings.hooks?.pre_exec?.map((hook) => ({ ...hook, cwd: dirname(path) }));
  return pre_exec ? { ...file, settings: { ...file.settings, hooks: { pre_exec } } } : file;
}

/** A broken link counts, and a folder that cannot be searched throws: neither may silently drop a configuration. */
function isPresent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return false;
    throw fileError("look for", path, error);
  }
}
