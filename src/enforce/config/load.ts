import { lstatSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { escapeControls } from "../../../runtime/values/index.ts";
import { configFolder } from "../../system/folders.ts";
import { fileError } from "../../system/read.ts";
import { type ConfigFile, readConfigFile } from "./file.ts";
import { overlay, tighteningOnly } from "./layers.ts";
import { type Config, DEFAULTS } from "./schema.ts";
import { trustOf, wasTrusted } from "./trust.ts";

export const PROJECT_FILE = ".shield.toml";

export interface LoadedConfig {
  readonly config: Config;
  /** Present when `config` takes in an untrusted project file: the settings without that file. */
  readonly baseline?: Config;
  readonly files: readonly ConfigFile[];
  /** What the user should be told. */
  readonly notices: readonly string[];
}

export interface Place {
  /** Where the search for a project's configuration starts. */
  readonly cwd?: string | undefined;
  /** Where it goes on: the folder where an agent was started, whose settings `cd` must not leave behind. */
  readonly project?: string | undefined;
}

/** Reads `SHIELD_CONFIG` alone if it is set; otherwise the user's file, and the nearest project's on top of it. */
export async function loadConfig({ cwd = ".", project }: Place = {}): Promise<LoadedConfig> {
  const named = process.env.SHIELD_CONFIG;
  if (named && !isAbsolute(named)) throw new Error(`SHIELD_CONFIG must be an absolute path, but it is ${named}`);
  const userPath = named || join(configFolder(), "config.toml");
  const user = named || isPresent(userPath) ? [readConfigFile(userPath)] : [];

  const [nearest, ...further] = named ? [] : new Set([cwd, project ?? cwd].flatMap(projectFilesFrom));
  if (!nearest) return layered(user);
  const file = readProjectFile(nearest);
  const trust = await trustOf(file);
  if (trust.isTrusted) return layered([...user, file]);

  // Hiding a trusted file would loosen, so an untrusted one goes on top of it.
  const { config: baseline, files } = layered([...user, ...(await firstTrusted(further))]);
  const { kept, ignored } = tighteningOnly(file.settings, baseline);
  const limits = [
    ...(ignored.length > 0 ? [`Ignored: ${ignored.join(", ")}.`] : []),
    ...(kept.policy ? ["Its policy cannot allow what yours does not."] : []),
  ];
  const change = trust.changed ? ` (${trust.changed} has changed)` : "";
  const notice = `${nearest} is not trusted${change}, so it can only tighten. ${limits.join(" ")} Read it, then run \`shield trust\`.`;
  const notices = limits.length > 0 ? [escapeControls(notice)] : [];
  return { config: overlay(baseline, kept), baseline, files: [...files, file], notices };
}

function layered(files: readonly ConfigFile[]): LoadedConfig {
  return { config: files.map((file) => file.settings).reduce(overlay, DEFAULTS), files, notices: [] };
}

async function firstTrusted(paths: readonly string[]): Promise<ConfigFile[]> {
  for (const path of paths.filter(wasTrusted)) {
    const file = readProjectFile(path);
    if ((await trustOf(file)).isTrusted) return [file];
  }
  return [];
}

/** The project files in a folder and above it, the nearest first. */
export function projectFilesFrom(start: string): string[] {
  const found: string[] = [];
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    const path = join(folder, PROJECT_FILE);
    if (isPresent(path)) found.push(path);
    if (folder === dirname(folder)) return found;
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
