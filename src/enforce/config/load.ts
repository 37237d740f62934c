import { existsSync, lstatSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { escapeControls } from "../../../runtime/values/index.ts";
import { configFolder, followLinks } from "../../system/folders.ts";
import { fileError } from "../../system/read.ts";
import { type ConfigFile, readConfigFile, type Settings } from "./file.ts";
import { overlay, tighteningOnly } from "./layers.ts";
import { type Config, DEFAULTS } from "./schema.ts";
import { hadChecks, identity, type Trust, trustOf } from "./trust.ts";

export const PROJECT_FILE = ".shield.toml";

/** Settings under which a command is judged too, beside those in force. The strictest decision stands. */
export interface Opinion {
  readonly config: Config;
  readonly isTrusted: boolean;
}

export interface LoadedConfig {
  readonly config: Config;
  /** Present when a file that can only tighten has its own policy or mode: its opinion, and that of the rest. */
  readonly opinions?: readonly Opinion[];
  readonly files: readonly ConfigFile[];
  /** Those of `files` that may not run code. */
  readonly untrusted?: readonly ConfigFile[];
  /** Why checks that were trusted cannot run. Until they can, nothing is allowed without a yes. */
  readonly lapsed?: string;
  /** What the user should be told. */
  readonly notices: readonly string[];
}

export interface Place {
  /** Where the search for a project's configuration starts. */
  readonly cwd?: string | undefined;
  /** Where it goes on: the folders where an agent was started, whose settings `cd` must not leave behind. */
  readonly project?: string | readonly string[] | undefined;
}

interface ProjectFile extends Trust {
  readonly file: ConfigFile;
}

/** Reads `SHIELD_CONFIG` alone if it is set; otherwise the user's file, and the projects' files on top of it. */
export async function loadConfig({ cwd = ".", project = [] }: Place = {}): Promise<LoadedConfig> {
  const named = process.env.SHIELD_CONFIG;
  if (named && !isAbsolute(named)) throw new Error(`SHIELD_CONFIG must be an absolute path, but it is ${named}`);
  const userPath = named || join(configFolder(), "config.toml");
  const user = named || isPresent(userPath) ? [readConfigFile(userPath)] : [];

  const projects: ProjectFile[] = [];
  let lapsed: string | undefined;
  for (const path of named ? [] : projectFilesFrom(cwd, ...[project].flat())) {
    if (!isPresent(path)) {
      lapsed ??= `${path} is gone, so its checks cannot run. Restore it, or run \`shield trust --revoke\` in its folder`;
      continue;
    }
    const file = readProjectFile(path);
    const trust = await trustOf(file);
    projects.push({ file, ...trust });
    if (trust.changed && hadChecks(path, file.settings)) {
      lapsed ??= `The checks of ${path} cannot run, because ${trust.changed} has changed. Read it, then run \`shield trust\` in its folder`;
    }
  }
  return { ...combine(user, projects), ...(lapsed && { lapsed }) };
}

/** The nearest trusted file has its way with the user's settings. Every other file only adds its restrictions. */
function combine(user: readonly ConfigFile[], nearestFirst: readonly ProjectFile[]): LoadedConfig {
  const files = [...user, ...nearestFirst.map(({ file }) => file).reverse()];
  const own = user.map((file) => file.settings).reduce(overlay, DEFAULTS);
  const lead = nearestFirst.find(({ isTrusted }) => isTrusted);
  const baseline = lead ? overlay(own, lead.file.settings) : own;
  const notices: string[] = [];
  const dissents: Opinion[] = [];
  let config = baseline;
  // What the files further out come to, so that a nearer file cannot loosen the opinion of one of them.
  let above = own;

  for (const project of nearestFirst.toReversed()) {
    const { file, isTrusted } = project;
    if (isTrusted) above = overlay(own, file.settings);
    if (project === lead) continue;
    const { kept, ignored } = tighteningOnly(file.settings, config);
    config = overlay(config, isTrusted ? { ...kept, ...checksOf(file.settings) } : kept);
    if (file.settings.policy || tighteningOnly(file.settings, baseline).kept.safety_mode) {
      const stated = isTrusted ? {} : tighteningOnly(file.settings, above).kept;
      dissents.unshift({ config: overlay(above, stated), isTrusted });
    }
    if (!isTrusted && (ignored.length > 0 || kept.policy)) notices.push(noticeOf(project, kept, ignored));
  }

  const { deny_prefixes, high_risk_patterns } = config.safety;
  const opinions = [...dissents, { config: baseline, isTrusted: true }].map((opinion) => ({
    ...opinion,
    config: { ...opinion.config, safety: { ...opinion.config.safety, deny_prefixes, high_risk_patterns } },
  }));
  const untrusted = nearestFirst.filter(({ isTrusted }) => !isTrusted).map(({ file }) => file);
  return { config, files, notices, ...(dissents.length > 0 && { opinions }), ...(untrusted[0] && { untrusted }) };
}

/** Plugins and pre-exec hooks can only object. */
const checksOf = ({ plugins = [], hooks = {} }: Settings): Settings => ({ plugins, hooks });

function noticeOf({ file, changed }: ProjectFile, kept: Settings, ignored: readonly string[]): string {
  const sentences = [
    `${file.path} is not trusted${changed ? ` (${changed} has changed)` : ""}, so it can only tighten.`,
    ...(ignored.length > 0 ? [`Ignored: ${ignored.join(", ")}.`] : []),
    ...(kept.policy ? ["Its policy cannot allow what yours does not."] : []),
    "Read it, then run `shield trust` in its folder.",
  ];
  return escapeControls(sentences.join(" "));
}

/**
 * The project files in these folders and above them, the nearest first, by the path as given and by where its links
 * lead. A file that is gone is listed if it had checks that were trusted.
 */
export function projectFilesFrom(...starts: readonly string[]): string[] {
  const folders = new Set(starts.flatMap((start) => [resolve(start), followLinks(resolve(start))]).flatMap(upFrom));
  const found = new Map<string, string>();
  for (const folder of folders) {
    const path = join(folder, PROJECT_FILE);
    if ((isPresent(path) || hadChecks(path)) && !found.has(identity(path))) found.set(identity(path), path);
  }
  return [...found.values()];
}

/** The repository that a folder is in, or else the nearest folder with a project file. Never the home or one above it. */
export function projectRoot(folder: string): string {
  const aroundHome = [homedir(), followLinks(homedir()), tmpdir()].flatMap(upFrom);
  const folders = upFrom(folder).filter((above) => !aroundHome.includes(above));
  const having = (name: string): string | undefined => folders.find((above) => existsSync(join(above, name)));
  return having(".git") ?? having(PROJECT_FILE) ?? folder;
}

/** A folder, and each one above it. */
export const upFrom = (folder: string): string[] =>
  folder === dirname(folder) ? [folder] : [folder, ...upFrom(dirname(folder))];

/** Its hooks run in its own folder, so that a relative argument names the file that was trusted. */
export function readProjectFile(path: string): ConfigFile {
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
