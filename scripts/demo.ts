// A tour of the built command line. It runs nothing but `echo`, and writes only to a temporary folder.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const home = mkdtempSync(join(tmpdir(), "shield-demo-"));
const config = join(home, "config.toml");
const env = { ...process.env, SHIELD_CONFIG: config, XDG_STATE_HOME: home, XDG_CACHE_HOME: home };

const heading = (text: string): void => console.log(`\n## ${text}`);

function shield(expectedStatus: number, args: readonly string[], input?: string): void {
  console.log(`\n$ shield ${args.map((arg) => (arg.includes(" ") ? JSON.stringify(arg) : arg)).join(" ")}`);
  const command = [join(root, "dist/shield.cjs"), ...args];
  const cwd = join(root, "rulesets/examples");
  const { status } = spawnSync(process.execPath, command, { cwd, env, input, stdio: ["pipe", "inherit", "inherit"] });
  if (status !== expectedStatus) process.exitCode = 1;
}

writeFileSync(config, "");
try {
  heading("Rules: an overdose is refused");
  shield(1, ["eval", "healthcare.shield", "--proposal", "healthcare/refused.json", "--state", "healthcare/state.json"]);

  heading("Repair: a sloppy reply is mended, but grams are never taken for milligrams");
  const repair = ["repair", "healthcare.shield", "--contract", "Prescription", "--payload", "-"];
  shield(0, repair, "Here you go:\n```json\n{'Medication': 'ibuprofen', doseMg: '200', route: 'oral',}\n```");
  shield(2, repair, '{"medication": "ibuprofen", "dose_g": 0.2, "route": "oral"}');

  heading("Commands: a line is judged by what it does");
  shield(0, ["decide", "-c", "git commit -m 'never use rm -rf /'"]);
  shield(1, ["decide", "-c", "sudo bash -c 'cd / && rm -rf *'"]);

  heading("The ledger: what ran is on record");
  shield(0, ["run", "--", "echo", "hello"]);
  shield(0, ["audit"]);
  shield(0, ["audit", "verify"]);
} finally {
  rmSync(home, { recursive: true });
}
