import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { escapeControls } from "../../../runtime/values/index.ts";
import { writePrivateFile } from "../../system/private-file.ts";
import { TIMEOUT_SECONDS } from "./hosts/host.ts";
import { HOSTS, type HostName } from "./hosts/index.ts";

const PROBE = "echo shield-probe";

/**
 * Runs the hook as its host would, on a line that a stand-in configuration denies and on one that it allows.
 * Neither is run or recorded. Gives what is wrong, if anything.
 */
export function probe(host: HostName, [program = "", ...args]: readonly string[]): string | undefined {
  const folder = mkdtempSync(join(tmpdir(), "shield-probe-"));
  const config = join(folder, "config.toml");
  const ask = (line: string) =>
    spawnSync(program, args, {
      input: JSON.stringify(HOSTS[host].sample(line, folder)),
      env: { ...process.env, SHIELD_CONFIG: config },
      encoding: "utf8",
      timeout: TIMEOUT_SECONDS * 1000,
    });
  try {
    writePrivateFile(config, `audit.enabled = false\nsafety.deny_prefixes = ["${PROBE}"]\n`);
    const [denied, allowed] = [ask(PROBE), ask("echo")];
    if (allowed.status !== 0) {
      const lines = (allowed.error?.message ?? allowed.stderr).trim().split("\n");
      return `it fails for every call: ${escapeControls(lines.find((line) => line.includes("Error")) ?? lines[0] ?? "")}`;
    }
    const isRefusal = denied.status === 0 && denied.stdout.includes("shieldlang denied");
    return isRefusal ? undefined : "it does not block a call that the policy denies";
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
