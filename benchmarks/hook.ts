// A coding agent's hook as a whole process, beside cc-safety-net's. The commands are only judged, never run.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Process, table, timeProcesses } from "./measure.ts";

const SHIELD = [join(import.meta.dirname, "../dist/shield.cjs"), "hook", "claude"];
const PEER = [join(import.meta.dirname, "node_modules/cc-safety-net/dist/bin/cc-safety-net.js"), "hook", "-cc"];

const OWN_POLICY = {
  ".config/shield/config.toml": `policy = "team.shield"
[safety]
deny_prefixes = ["mkfs", "dd if="]
high_risk_patterns = ['sudo\\s+', 'curl.*\\|\\s*bash']`,
  ".config/shield/team.shield": `import { standard } from "shieldlang/rulesets/commands.shield"
commands team extends standard {
  confirm "git push"
  deny "terraform apply" because "Use the release pipeline"
}`,
  "project/.shield.toml": 'safety.deny_prefixes = ["npm publish"]',
};

const root = mkdtempSync(join(tmpdir(), "shield-bench-"));

function hook(args: string[], command: string, files: Record<string, string> = {}): Process {
  const home = mkdtempSync(join(root, "home-"));
  const cwd = join(home, "project");
  for (const [name, text] of Object.entries({ "project/README": "", ...files })) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  const call = { session_id: "s", cwd, hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
  const options = { cwd, input: JSON.stringify(call), env: { PATH: process.env.PATH, HOME: home } };
  const { status, stderr } = spawnSync(process.execPath, args, options);
  if (status !== 0) throw new Error(`the hook failed: ${stderr}`);
  return { args, ...options };
}

const rows = ["npm test 2>&1 | tail -20", "git reset --hard HEAD~1"].flatMap((command) => {
  const { floor, ...times } = timeProcesses(
    {
      floor: { args: ["-e", "0"], env: {} },
      "cc-safety-net": hook(PEER, command),
      shieldlang: hook(SHIELD, command),
      "shieldlang, own policy and configuration": hook(SHIELD, command, OWN_POLICY),
    },
    31,
  );
  const peer = times["cc-safety-net"] - floor;
  const line = `\`${command.replace("|", "\\|")}\``;
  return Object.entries(times).map(([name, ms]) => [line, name, ms, ms - floor, (ms - floor) / peer]);
});
rmSync(root, { recursive: true });

console.log(table(["Command", "Hook", "ms", "ms above `node -e 0`", "Share of the peer's"], rows));
