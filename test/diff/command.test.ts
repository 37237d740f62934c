import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CHAIN_START, sealRecord } from "../../runtime/ledger/record.ts";
import type { Change } from "../../src/author/diff/change.ts";
import { shieldInProcess } from "../support/in-process.ts";
import { scratch, shield, standInEnv } from "../support/index.ts";

const dosing = (condition: string): string => `ruleset dosing(p, s) { rule max { require ${condition} } }\n`;
const team = (body: string): string => `commands team { ${body} }\n`;

const diff = (cwd: string, ...args: string[]) => shieldInProcess(["diff", ...args], { cwd });

async function changes(cwd: string, ...args: string[]): Promise<Change[]> {
  const { stdout, stderr } = await diff(cwd, ...args, "--json");
  // A slow run tells of its progress.
  expect(stderr.replace(/^\d+ s: .*\n/gm, "")).toBe("");
  return JSON.parse(stdout).changes;
}

const pair = (a: string, b: string, others = {}): string => scratch({ "a.shield": a, "b.shield": b, ...others });
const FILES = ["a.shield", "b.shield"];

test("the built command shows an example, fails on a looser policy, and ends", () => {
  const usual = 'test "usual" { expect dosing({ dose_mg: 50 }, { max_dose_mg: 100 }).valid }';
  const cwd = pair(dosing("p.dose_mg <= s.max_dose_mg") + usual, dosing("p.dose_mg <= s.max_dose_mg * 1.1"));
  const { status, stdout } = shield(["diff", ...FILES, "--fail-on", "looser"], { cwd });
  expect(stdout).toContain("ruleset dosing in b.shield: changed");
  expect(stdout).toContain("now allowed: {dose_mg: 101} with {max_dose_mg: 100} (deny by max → allow)");
  expect(status).toBe(1);
});

test.each([
  [team(""), team('deny "rm"'), "looser", 0],
  [team(""), team('deny "rm"'), "stricter", 1],
  [team(""), team('deny "rm"'), "changed", 1],
  [team('deny "rm"'), team(""), "looser", 1],
  [team('deny "rm"'), team('deny "rm" because "No"'), "changed", 0],
  [team(""), team("mode loose"), "looser", 1],
  [team("") + dosing("true"), team(""), "looser", 1],
])("%s → %s with --fail-on %s exits with %i", async (before, after, relation, status) => {
  expect((await diff(pair(before, after), ...FILES, "--fail-on", relation)).status).toBe(status);
});

test("layout, comments, a byte order mark and CRLF change nothing", async () => {
  const cwd = pair(dosing("p.a > 1"), `\uFEFF// Note\r\n${dosing("p.a\r\n > 1")}`);
  expect(await diff(cwd, ...FILES)).toMatchObject({ status: 0, stdout: "1 equivalent\n" });
});

test("Markdown keeps a policy's text inside code spans", async () => {
  const cwd = pair(
    team(""),
    team(`rule odd { when cmd.program == "a" deny "No" }`) +
      'test "t" { expect team("a \'`x` <b> @all\'").score == 0 }',
  );
  const { stdout } = await diff(cwd, ...FILES, "--markdown");
  expect(stdout).toContain("now denied: ``a '`x` <b> @all'``");
  expect(stdout.replace(/(`+).*?[^`]\1(?!`)/g, "")).not.toMatch(/[<@`]/);
});

test.each([
  [["a.shield", "nowhere"], "nowhere is not a file, a folder or a git revision"],
  [[...FILES, "--timeout", "soon"], "Give seconds"],
  [[...FILES, "--state", "a.shield"], "--state goes with --replay"],
  [[...FILES, "--replay", "a.shield"], "a.shield is not a ledger"],
  [["a.shield", "broken.shield"], "broken.shield:1"],
])("%j could not run", async (args, message) => {
  const { status, stderr } = await diff(pair(team(""), team(""), { "broken.shield": "ruleset {" }), ...args);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});

test.each([
  ["", "is empty"],
  ['{"proposal": 1}\n', "nothing was replayed"],
])("replaying nothing is an error: %j", async (inputs, message) => {
  const run = await diff(pair(team(""), team('deny "curl"'), { inputs }), ...FILES, "--replay", "inputs");
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("folders are matched by file, then by name", async () => {
  const cwd = scratch({
    "old/a.shield": team("") + dosing("true"),
    "old/b.shield": `${team('deny "rm"')} contract Gone { a: int }`,
    "new/a.shield": team(""),
    "new/b.shield": team(""),
    "new/deep/c.shield": `${dosing("true")} contract New { a: int }`,
  });
  expect((await changes(cwd, "old", "new")).map((it) => [it.file, it.name, it.status, it.relation].join(" "))).toEqual([
    "new/a.shield team unchanged equivalent",
    "new/b.shield team edited looser",
    "new/deep/c.shield dosing unchanged equivalent",
    "new/deep/c.shield New added unknown",
    "old/b.shield Gone removed unknown",
  ]);
});

test("a renamed declaration or rule is a rename, with or without an edit", async () => {
  const renamed = (condition: string): string => dosing(condition).replace("dosing", "doses");
  const same = await diff(pair(dosing("p.a > 1"), renamed("p.a > 1")), ...FILES, "--fail-on", "changed");
  expect(same).toMatchObject({ status: 0, stdout: expect.stringContaining("equivalent (renamed from dosing)") });
  expect(await changes(pair(dosing("p.a > 1"), renamed("p.a > 0")), ...FILES)).toMatchObject([
    { name: "doses", renamedFrom: "dosing", status: "edited", relation: "looser" },
  ]);
  const { stdout } = await diff(pair(dosing("p.a > 1"), dosing("p.a > 1").replace("max", "most")), ...FILES);
  expect(stdout).toContain("rules renamed: max → most");
});

test("an example starts from a test in another file", async () => {
  const policy = (limit: number): string => dosing(`p.patient == s.ward[0] and p.mg <= ${limit}`);
  const tests = `import { dosing } from "../b.shield"
    test "t" { expect dosing({ patient: "Ada Lovelace", mg: 5 }, { ward: ["Ada Lovelace"] }).valid }`;
  const [change] = await changes(pair(policy(10), policy(20), { "tests/t.shield": tests }), ...FILES);
  expect(change?.examples).toMatchObject([{ proposal: { patient: "Ada Lovelace", mg: 11 } }]);
});

test("a loosening is headed so even if the other direction is open, and a proof alone passes --fail-on", async () => {
  const policy = (condition: string): string => `extern fn ok(a): bool\n${dosing(condition)}`;
  const open = await diff(
    pair(policy("p.a and ok(p.b)"), policy("not p.a or not ok(p.b)")),
    ...FILES,
    "--fail-on",
    "looser",
  );
  expect(open).toMatchObject({ status: 1, stdout: expect.stringContaining("b.shield: at least looser") });
  const proved = await diff(pair(policy("ok(p.b)"), policy("ok(p.b) and p.a")), ...FILES, "--fail-on", "looser");
  expect(proved).toMatchObject({ status: 0, stdout: expect.stringContaining("b.shield: no looser") });
});

test("when the time has run out, nothing is claimed", async () => {
  const cwd = pair(dosing("p.a > 1"), dosing("p.a > 2"));
  expect(await changes(cwd, ...FILES, "--timeout", "0.0001")).toMatchObject([{ relation: "unknown", ruledOut: [] }]);
});

describe("git", () => {
  const root = scratch({
    "policies/team.shield": 'import { base } from "../lib/base.shield"\ncommands team extends base {}',
    "lib/base.shield": 'commands base { deny "rm" }',
  });
  const git = (...args: string[]): unknown =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: root,
      env: standInEnv(),
      stdio: "pipe",
    });
  git("init");
  git("add", ".");
  git("commit", "-m", "First");
  writeFileSync(join(root, "lib/base.shield"), 'commands base { confirm "rm" }');
  git("commit", "-am", "Second");
  writeFileSync(join(root, "lib/base.shield"), "commands base {}");
  mkdirSync(join(root, "fresh"));
  writeFileSync(join(root, "fresh/team.shield"), team(""));

  test.each([
    [".", "HEAD~1", "HEAD", "deny", "confirm"],
    [".", "HEAD~1:policies/team.shield", "policies/team.shield", "deny", "allow"],
    [".", "HEAD", "policies", "confirm", "allow"],
    ["policies", "HEAD~1", "HEAD", "deny", "confirm"],
    ["policies", "HEAD:./team.shield", "HEAD~1:policies/team.shield", "confirm", "deny"],
  ])("in %s, %s against %s reads imports at each revision", async (folder, old, current, before, after) => {
    expect((await changes(join(root, folder), old, current)).at(-1)).toMatchObject({
      name: "team",
      examples: [{ proposal: "rm", before, after }],
    });
  });

  test("a folder that the revision lacks is all new, unless it was asked for there", async () => {
    expect(await changes(root, "HEAD", "fresh")).toMatchObject([{ status: "added" }]);
    expect((await diff(root, "HEAD:fresh", "fresh")).stderr).toContain("there is no fresh at revision HEAD");
  });
});

describe("command policies", () => {
  test("list their edits, and the flips on the tests' commands", async () => {
    const tests = 'test "t" { expect ["git push -f", "ls"].all(line => team(line).score >= 0) }';
    const risky = (score: number): string => `rule push { when cmd.program == "git" risk ${score} network "x" }`;
    const cwd = pair(team(`${risky(90)} allow "ls"`) + tests, team(`${risky(30)} deny "ls"`));
    expect(await changes(cwd, ...FILES)).toMatchObject([
      {
        relation: "changed",
        rules: { added: ['deny "ls"'], removed: ['allow "ls"'], changed: ["push"] },
        examples: [
          { proposal: "git push -f", before: "deny", after: "confirm" },
          { proposal: "ls", before: "allow", after: "deny" },
        ],
      },
    ]);
  });

  const risk = (score: number): string => `rule k { when cmd.is("kubectl delete|drain") risk ${score} cloud "x" }`;
  const bare = 'rule bare { when cmd.program == "" deny "x" }';

  test.each([
    ["", "default confirm", "stricter"],
    ["default deny", "default confirm", "looser"],
    [risk(60), `${risk(60)} mode strict`, "stricter"],
    [`${risk(40)} allow "ls"`, `${risk(40)} allow "ls" mode loose`, "looser"],
    [risk(60), risk(90), "stricter"],
    [risk(60), "", "looser"],
    ["", 'rule k { when cmd.program == "kubectl" deny "x" }', "stricter"],
    ['default confirm allow "ls"', 'default confirm allow "ls", "npm test"', "looser"],
    ['default confirm allow "ls"', 'default confirm allow "npm test"', "changed"],
    // With the `allow`, the redirection in `ls > x` is judged apart, and denied.
    [`default confirm ${bare}`, `default confirm ${bare} allow "ls"`, "changed"],
  ])("%s → %s is %s", async (before, after, relation) => {
    expect(await changes(pair(team(before), team(after)), ...FILES)).toMatchObject([{ relation }]);
  });

  test("replay a ledger, in which a masked line is unknown", async () => {
    const record = (event: string, ...argv: string[]): string =>
      sealRecord({ timestamp_secs: 1, event, cwd: "/srv", argv, decision: "allow", policy_hash: null }, CHAIN_START);
    const ledger = [
      record("decision", "bash", "-c", "ls && curl example.com"),
      record("outcome", "bash", "-c", "ls && curl example.com"),
      record("decision", "curl", "-u", "me:***"),
      record("decision", "ls"),
      '{"version":1,"se',
    ].join("\n");
    const cwd = pair(team(""), team('deny "curl"'), { ledger });
    const { stdout } = await diff(cwd, ...FILES, "--replay", "ledger");
    expect(stdout).toContain(
      'now denied: ls && curl example.com with {cwd: "/srv"} (allow → deny by deny "curl"; line 1)',
    );
    expect(stdout).toContain("replayed 4 inputs: 0 looser, 1 stricter, 2 unknown (lines 3, 5)");
  });

  test("replay NDJSON, and mask its credentials", async () => {
    const inputs = '\uFEFF"curl -u me:hunter2 x"\r\n\r\n{"command":"curl y","mode":"loose"}\r\n["curl","z"]\r\n{"a":1}';
    const [change] = await changes(pair(team(""), team('deny "curl"'), { inputs }), ...FILES, "--replay", "inputs");
    expect(change?.examples.map(({ proposal }) => proposal)).toEqual([
      "curl",
      "curl -u *** x",
      "curl y",
      ["curl", "z"],
    ]);
  });
});

test("real proposals are replayed with their own state, or with --state", async () => {
  const inputs = [
    '{"proposal":{"a":5},"state":{"max":5}}',
    '{"a":7}',
    '{"a":1}',
    '{"ruleset":"other","proposal":{"a":7}}',
  ];
  const cwd = pair(dosing("p.a < s.max"), dosing("p.a <= s.max"), { inputs: inputs.join("\n"), state: '{"max":7}' });
  expect(await changes(cwd, ...FILES, "--replay", "inputs", "--state", "state")).toMatchObject([
    {
      relation: "looser",
      replay: { inputs: 3, looser: 2 },
      examples: [{}, { line: 1 }, { line: 2, state: { max: 7 } }],
    },
  ]);
});
