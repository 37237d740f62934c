// A coding agent's hook as a whole process, beside cc-safety-net's. The commands are only judged, never run.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { replyTo } from "../src/enforce/hook/answer.ts";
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

const OWN_AGENT = {
  ".config/shield/config.toml": 'policy = "team.shield"',
  ".config/shield/team.shield": `import { coding } from "shieldlang/rulesets/coding.shield"
agent team extends coding {
  rule pace { require len(session.recent(1s).calls()) < 100000 }
}`,
};

const EARLIER_CALLS = 500;

const root = mkdtempSync(join(tmpdir(), "shield-bench-"));

const event = (cwd: string, fields: object): string =>
  JSON.stringify({ session_id: "s", cwd, hook_event_name: "PreToolUse", ...fields });

/** A home in which a conversation has read a secret and made many calls. */
async function lateIn(files: Record<string, string> = {}): Promise<string> {
  const home = mkdtempSync(join(root, "home-"));
  const cwd = join(home, "project");
  for (const [name, text] of Object.entries({ "project/.git/HEAD": "", ...files })) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  process.env = { PATH: process.env.PATH, HOME: home };
  for (let index = 0; index < EARLIER_CALLS; index++) {
    const call = {
      tool_name: "Read",
      tool_input: { file_path: index ? `${index}.ts` : ".env" },
      tool_use_id: `call-${index}`,
    };
    await replyTo("claude", event(cwd, call));
    await replyTo("claude", event(cwd, { ...call, hook_event_name: "PostToolUse", tool_response: "text" }));
  }
  return home;
}

function hook(args: string[], call: object, home: string): Process {
  const cwd = join(home, "project");
  const options = { cwd, input: event(cwd, call), env: { PATH: process.env.PATH, HOME: home } };
  const { status, stderr } = spawnSync(process.execPath, args, options);
  if (status !== 0) throw new Error(`the hook failed: ${stderr}`);
  return { args, ...options };
}

const [plain, ownPolicy, ownAgent] = [await lateIn(), await lateIn(OWN_POLICY), await lateIn(OWN_AGENT)];

const CALLS = {
  "`npm test 2>&1 \\| tail -20`": { tool_name: "Bash", tool_input: { command: "npm test 2>&1 | tail -20" } },
  "`git reset --hard HEAD~1`": { tool_name: "Bash", tool_input: { command: "git reset --hard HEAD~1" } },
  "An edit": { tool_name: "Edit", tool_input: { file_path: "a.ts", old_string: "a", new_string: "b" } },
};

const rows = Object.entries(CALLS).flatMap(([label, call]) => {
  const { floor, ...times } = timeProcesses({
    floor: { args: ["-e", "0"], env: {} },
    "cc-safety-net": hook(PEER, call, plain),
    shieldlang: hook(SHIELD, call, plain),
    "shieldlang, own policy and configuration": hook(SHIELD, call, ownPolicy),
    "shieldlang, own agent that counts calls": hook(SHIELD, call, ownAgent),
  });
  const peer = times["cc-safety-net"] - floor;
  return Object.entries(times).map(([name, ms]) => [label, name, ms, ms - floor, (ms - floor) / peer]);
});
rmSync(root, { recursive: true });

console.log(table(["Call", "Hook", "ms", "ms above `node -e 0`", "Share of the peer's"], rows));
