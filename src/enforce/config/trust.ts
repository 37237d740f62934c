import { existsSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isObject } from "../../../runtime/json.ts";
import { sha256 } from "../../../runtime/values/index.ts";
import { explained } from "../../system/errors.ts";
import { followLinks, stateFolder } from "../../system/folders.ts";
import { writePrivateFile } from "../../system/private-file.ts";
import { compiledPolicy } from "../policy/cache.ts";
import type { ConfigFile, Settings } from "./file.ts";
import { scriptsOf } from "./scripts.ts";

const TRUST_VERSION = 1;

/** The SHA-256 of each file, by its path from the project's folder. */
type Hashes = Readonly<Record<string, string>>;

interface TrustRecord {
  readonly files: Hashes;
  /** Whether the file had plugins or pre-exec hooks. Early records do not say. */
  readonly checks?: boolean;
}

export interface Trust {
  readonly isTrusted: boolean;
  /** A file that is no longer what was trusted. */
  readonly changed?: string;
}

export async function trustOf(project: ConfigFile): Promise<Trust> {
  const recorded = readRecord(project.path)?.files;
  if (!recorded) return { isTrusted: false };
  const current = await hashLoadedFiles(project);
  const changed = Object.keys({ ...recorded, ...current }).find((path) => current[path] !== recorded[path]);
  return changed ? { isTrusted: false, changed } : { isTrusted: true };
}

/** Records the content of everything that the file loads, and returns the paths. */
export async function recordTrust(project: ConfigFile): Promise<string[]> {
  const files = await hashLoadedFiles(project);
  const missing = Object.keys(files).find((path) => !files[path]);
  if (missing) throw new Error(`${project.path} names ${missing}, which does not exist`);
  const record = { version: TRUST_VERSION, config: identity(project.path), files, checks: hasChecks(project.settings) };
  writePrivateFile(recordPath(project.path), `${JSON.stringify(record, null, 2)}\n`);
  return Object.keys(files);
}

const hasChecks = ({ plugins = [], hooks }: Settings): boolean => plugins.length + (hooks?.pre_exec?.length ?? 0) > 0;

/** Whether plugins or pre-exec hooks of this file were trusted, whatever has become of it since. */
export function hadChecks(projectPath: string, now: Settings = {}): boolean {
  const record = readRecord(projectPath);
  if (!record) return false;
  return record.checks ?? (hasChecks(now) || Object.keys(record.files).some((path) => !/\.(shield|toml)$/.test(path)));
}

/** False if it was not trusted. */
export function revokeTrust(projectPath: string): boolean {
  const path = recordPath(projectPath);
  const wasRecorded = existsSync(path);
  rmSync(path, { force: true });
  return wasRecorded;
}

/** Only the folder's links are followed: a link to another project's file must not borrow its trust. */
export const identity = (path: string): string => join(followLinks(dirname(path)), basename(path));

const recordsFolder = (): string => join(stateFolder(), "trust");

const recordPath = (projectPath: string): string => join(recordsFolder(), `${sha256(identity(projectPath))}.json`);

async function hashLoadedFiles({ path, text, settings }: ConfigFile): Promise<Hashes> {
  const folder = dirname(path);
  const sources = settings.policy ? (await compiledPolicy({ policy: settings.policy })).sources : [];
  const hashes = [
    { path, sha256: sha256(text) },
    ...sources,
    ...scriptsOf(settings, folder).map((script) => ({
      path: script,
      sha256: existsSync(script) ? hashFile(script) : "",
    })),
  ];
  return Object.fromEntries(hashes.map((file) => [relative(folder, file.path), file.sha256]));
}

/** A script may be binary. Few hooks get here, so the others are spared loading `node:crypto`. */
const hashFile = (path: string): string => process.getBuiltinModule("node:crypto").hash("sha256", readFileSync(path));

function readRecord(projectPath: string): TrustRecord | undefined {
  if (!existsSync(recordsFolder())) return undefined;
  const path = recordPath(projectPath);
  if (!existsSync(path)) return undefined;
  try {
    const { version, files, checks } = JSON.parse(readFileSync(path, "utf8"));
    if (version !== TRUST_VERSION || !isObject(files)) throw new Error(`it is not a version ${TRUST_VERSION} record`);
    return { files: files as Hashes, checks };
  } catch (error) {
    throw explained(`cannot read the trust record ${path} (\`shield trust\` writes it again)`, error);
  }
}
