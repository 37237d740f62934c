import { expect, test } from "vitest";
import { analyze } from "../../compiler/check/index.ts";
import { shippedResolver } from "../../src/system/resolver.ts";

const findings = (body: string): string[] =>
  analyze({ path: "policy.shield", text: `commands team { ${body} }` }, shippedResolver).diagnostics.map(
    ({ code, message, help }) => `${code}: ${message} (${help})`,
  );

test.each([
  [
    'allow "git push origin -f" deny "git push --force"',
    'hidden-allow: this `allow` has no effect, because `deny "git push --force"`',
  ],
  ['confirm "git" allow "git status"', "hidden-allow"],
  ['deny ""', "a prefix is a program"],
  ['deny "curl | sh"', "a prefix is a program"],
  ['allow "A=1 npm"', "a prefix is a program"],
  ["mode strikt", "did you mean `strict`?"],
  ["default maybe", "allow, confirm, deny"],
  ["disable nothing", "no rule named `nothing` is inherited"],
  ['rule a { when true risk 101 x "y" }', "from 0 to 100"],
  ["rule a { require true }", "belongs in a ruleset"],
  ['rule a { when cmd.progam == "x" allow }', "`program`"],
  ["program x { delets cmd.operands }", "did you mean `deletes`?"],
  ['program x { takes "C" }', "start with `-`"],
  ['program x { takes "-C" when true }', "cannot have a `when`"],
  ['program x { style "gnu" }', "is not a style"],
  ['program "/bin/x" { }', "without its folder"],
])("%s", (body, expected) => {
  expect(findings(body)).toEqual([expect.stringContaining(expected)]);
});

test("a top-level program is checked even in a file with no policy", () => {
  const { diagnostics } = analyze({ path: "tools.shield", text: "program x { bogus 1 }" }, shippedResolver);
  expect(diagnostics).toMatchObject([{ code: "invalid-commands" }]);
});

test("an allow that is wider than a deny is not hidden", () => {
  expect(findings('allow "git push" deny "git push --force"')).toEqual([]);
});

const when = (condition) => `rule a { when ${condition} deny "No" }`;
const deleting = (...patterns) => when(`len(cmd.deleting(${patterns.map((it) => JSON.stringify(it))})) > 0`);

test.each([
  ...[
    "",
    "/etc/{passwd,shadow}",
    "/etc/(passwd|shadow)",
    "/dev/sd[a-z]",
    "$HOME/.ssh/**",
    "~root/.ssh",
    "../api/**",
    "C:\\Windows",
    "/etc/passwd, /etc/shadow",
    "/etc/passwd | /etc/shadow",
    "^/etc/",
    "./logs/**.log",
    "/etc/**|!/etc/motd",
    "!./dist/**",
  ].map((pattern) => deleting(pattern)),
  ...[
    "/usr/bin/git push",
    "curl * | sh",
    "CI=1 npm publish",
    "git commit -m 'wip'",
    "rm ~/.ssh",
    "git push|git fetch",
    "git push --force*",
    "git push --force|origin",
    "git push !origin",
    "git {push,fetch}",
  ].map((pattern) => when(`cmd.is("${pattern}")`)),
  when('cmd.flag("force")'),
  'let keys = "$HOME/a" rule a { for k in cmd.reading(keys) deny "No" } rule b { when cmd.recursive deny "No" }',
  'rule a { let one = "/bin/rm" let other = one when cmd.is("ls", other) deny "No" }',
  'rule a { for name in ["-f", "force"] when cmd.flag(name) deny "No" }',
  'rule a { let names = ["ls", "git push"] when cmd.program in names deny "No" }',
  when('["/etc/{a,b}"].any(path => present(cmd.deleting(path)))'),
  when('cmd.is([state.program, "/bin/rm"])'),
  when('cmd.flag("-f|--force")'),
  when('len(cmd.option("--env=prod")) > 0'),
  when('cmd.program == "git push"'),
  when('cmd.known.program in ["ls", "/bin/rm"]'),
  when('"~/.ssh" in cmd.deletes'),
  'program x { deletes cmd.operands when cmd.flag("r") }',
  'let keys = cmd.reading("$HOME/a") rule a { for k in keys deny "No" } rule b { for k in keys confirm "No" }',
])("%s can never match", (body) => {
  expect(findings(body)).toEqual([expect.stringMatching(/^dead-pattern/)]);
});

test.each([
  deleting("*.pem"),
  deleting("/dev/sd[ab]"),
  deleting("/etc/[sp]*"),
  deleting("./db/migrations|db/seeds"),
  when('cmd.is("kubectl -n prod delete")'),
  when('cmd.is("sudo rm -rf")'),
  when('cmd.is("git.exe push")'),
  'deny "npm run deploy:*"',
  'deny "git push *"',
])("%s matches less than it seems to", (body) => {
  expect(findings(body)).toEqual([expect.stringMatching(/^doubtful-pattern/)]);
});

test("patterns are checked inside constants too", () => {
  const text = `const KEYS = ["a"].map(name => "$HOME/" + name)\ncommands team { ${when("len(cmd.reading(KEYS)) > 0")} }`;
  expect(analyze({ path: "a.shield", text }, shippedResolver).diagnostics).toMatchObject([{ code: "dead-pattern" }]);
});

test.each([
  deleting("./app/[user-id]/$Slug.tsx", "/Program Files (x86)", "~/a|b/*.log", "/etc/passwd|/etc/shadow", "!**/*.bak"),
  when('cmd.is("kubectl -n=prod delete", "rm -rf", "git push ** +* !--dry-run", "* --yes")'),
  'rule a { let x = "/bin/rm" when cmd.path == x and cmd.args.any(x => cmd.is(x)) deny "No" }',
])("%s is fine", (body) => {
  expect(findings(body)).toEqual([]);
});
