import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Ledger } from "../../src/enforce/ledger/ledger.ts";
import { scratch, shield } from "../support/index.ts";

const IMPORTS = `import { standard } from "shieldlang/rulesets/commands.shield"
import { coding } from "shieldlang/rulesets/coding.shield"`;

function machine(commands?: string) {
  const HOME = scratch({ "app/.git/HEAD": "", ".config/shield/config.toml": 'policy = "mine.shield"' });
  const place = { cwd: join(HOME, "app"), env: { HOME } };
  const use = (commands = "", agent = "") =>
    writeFileSync(
      join(HOME, ".config/shield/mine.shield"),
      `${IMPORTS}\ncommands mine extends standard { ${commands} }\nagent my_agent extends coding { ${agent} }`,
    );
  const decide = (tool_name: string, tool_input: object) => {
    const input = JSON.stringify({ tool_name, tool_input, cwd: place.cwd, permission_mode: "default" });
    const { stdout, stderr } = shield(["hook", "claude"], { ...place, input });
    return stderr || (stdout ? JSON.parse(stdout).hookSpecificOutput.permissionDecision : "allow");
  };
  use(commands);
  return { use, decide, summary: (...args: string[]) => shield(["audit", "--summary", ...args], place).stdout };
}

test("rules are counted, and each printed line allows its calls", { timeout: 120_000 }, () => {
  const { use, decide, summary } = machine();
  const calls = {
    discard_changes: ["Bash", { command: "git reset --hard" }],
    read_secret: ["Read", { file_path: ".env" }],
    // Without this rule, the one for unknown tools would ask.
    destroy_infrastructure: ["Bash", { command: "pulumi destroy" }],
    interactive_shell: ["Bash", { command: "bash" }],
  };
  for (const call of Object.values(calls)) expect(decide(...call)).toBe("ask");
  for (const command of ["ls", "git reset --hard && git stash drop", "$CMD \x1b[2J"]) decide("Bash", { command });

  const text = summary();
  expect(text).toContain("7 decisions: 1 allow, 6 confirm, 0 deny\n\ndiscard_changes: 2 confirm, 0 deny\n");
  expect(text).toContain("such as: $CMD \\u001b[2J\n  no line allows");
  expect(text).toContain("disable drop_stash, discard_changes\n");
  expect(JSON.parse(summary("--json", "--grep", "pulumi")).rules).toMatchObject([{ confirm: 1, block: "commands" }]);

  for (const [rule, call] of Object.entries(calls)) {
    const [, block, line] = new RegExp(`^${rule}:.*\n.*\n  to allow, in the (\\w+) block: (.*)`, "m").exec(text) ?? [];
    use(block === "commands" ? line : "", block === "agent" ? line : "");
    expect([line, decide(...call)]).toEqual([line, "allow"]);
  }
});

test("an allow-list gets an `allow`, and the user's own rule is named", { timeout: 60_000 }, () => {
  const own = 'default confirm allow "ls" deny "ls -R"';
  const { use, decide, summary } = machine(own);
  const call = ["Bash", { command: "npm test --silent | wc -l" }];
  expect([decide(...call), decide("Bash", { command: "ls -R" })]).toEqual(["ask", "deny"]);
  const { rules } = JSON.parse(summary("--json"));
  expect(rules.map(({ rule, line }) => [rule, line])).toEqual([
    ["default", 'allow "npm test", "wc"'],
    ['deny "ls -R"', undefined],
  ]);
  use(`${own} ${rules[0].line}`);
  expect(decide(...call)).toBe("allow");
});

test("records that only name their rules count too, and so does a host's own", async () => {
  const ledger = new Ledger({ path: join(scratch(), "ledger.ndjson") });
  await ledger.append({ decision: "confirm", argv: ["git", "stash", "drop"], data: { rules: ["drop_stash"] } });
  await ledger.append({ decision: "deny", event: "refund", data: { rules: 3 } });
  writeFileSync(ledger.path, `\ufeff${readFileSync(ledger.path, "utf8").replaceAll("\n", "\r\n\r\n")}`);
  expect(JSON.parse(shield(["audit", ledger.path, "--summary", "--json"]).stdout)).toMatchObject({
    confirm: 1,
    deny: 1,
    rules: [{ rule: "drop_stash", example: "git stash drop", line: "disable drop_stash" }],
  });
});
