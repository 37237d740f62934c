import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { type GuardOptions, loadGuard } from "../../src/enforce/config/guard.ts";
import { loadConfig, readProjectFile } from "../../src/enforce/config/load.ts";
import { recordTrust, revokeTrust } from "../../src/enforce/config/trust.ts";
import * as compiler from "../../src/enforce/policy/compile-policy.ts";
import { cachePath } from "../../src/system/code-cache.ts";
import { cacheFolder, stateFolder } from "../../src/system/folders.ts";
import { scratch, shield } from "../support/index.ts";
import { USER_FILE, useHome } from "./home.ts";

vi.mock("../../src/enforce/policy/compile-policy.ts", { spy: true });

async function decisions(options: GuardOptions, ...lines: string[]): Promise<string[]> {
  const guard = await loadGuard(options);
  return lines.map((line) => guard.decide(line).decision);
}

const trust = (folder: string): Promise<string[]> => recordTrust(readProjectFile(join(folder, ".shield.toml")));

/** A user whose own policy is small, so that these tests do not depend on the standard one. */
const user = (settings = "", policy = 'commands mine { deny "wipe" confirm "deploy" }'): string =>
  useHome({ [USER_FILE]: `policy = "mine.shield"\n${settings}`, ".config/shield/mine.shield": policy });

describe("[safety]", () => {
  test("a deny prefix is a text prefix of any simple command", async () => {
    const cwd = user(`safety.deny_prefixes = ["mkfs", "dd if=", "./release", 'say "{x}"']`);
    const denied = ["mkfs.ext4 img", "ls && /sbin/mkfs x", "echo $(dd  if=a)", "./release.sh", "wipe"];
    expect(await decisions({ cwd }, ...denied)).toEqual(denied.map(() => "deny"));
    expect(await decisions({ cwd }, "echo mkfs", "dd of=a")).toEqual(["allow", "allow"]);
  });

  test("a deny prefix may hold quotes and other shell syntax", async () => {
    const cwd = user(`safety.deny_prefixes = ['echo "a b"', "cat x | sh", "PROD=1", "'"]`);
    const denied = ['echo "a b"', "ls; echo 'a b'", " cat x | sh -s", "PROD=1 make"];
    expect(await decisions({ cwd }, ...denied)).toEqual(denied.map(() => "deny"));
    expect(await decisions({ cwd }, "echo a", "cat x", "echo PROD=1")).toEqual(["allow", "allow", "allow"]);
  });

  test("a deny prefix catches what `deny` does, and says so once", async () => {
    const cwd = user(
      `safety.deny_prefixes = ["git push", "rm -rf", "kubectl del", 'git commit -m "a b"', "make it's"]`,
    );
    const denied = [
      "git -C ../api push",
      "git --no-pager push x",
      "rm x -fr",
      "kubectl -n a delete b",
      "git -C x commit -m 'a b'",
    ];
    expect(await decisions({ cwd }, ...denied)).toEqual(denied.map(() => "deny"));
    expect(await decisions({ cwd }, "git log push", "git stash push", "rm -r x")).toEqual(["allow", "allow", "allow"]);
    expect((await loadGuard({ cwd })).decide("git push").reasons).toHaveLength(1);
  });

  test("an allow prefix is whole words, and covers only its own command", async () => {
    const cwd = user('safety.allow_prefixes = ["make test"]', "commands mine { default confirm }");
    expect(await decisions({ cwd }, "make test -j2", "make tests", "make test; other")).toEqual([
      "allow",
      "confirm",
      "confirm",
    ]);
  });

  test("a pattern adds medium risk to the standard policy", async () => {
    const cwd = useHome({ [USER_FILE]: "safety.high_risk_patterns = ['(?i)prod/db', 'a{2}.*\\|\\s*b']" });
    expect((await loadGuard({ cwd })).decide("echo PROD/db")).toMatchObject({ decision: "confirm", level: "medium" });
    expect(await decisions({ cwd }, "echo aa | b", "echo prod", "rm -rf /")).toEqual(["confirm", "allow", "deny"]);
    expect(await decisions({ cwd, mode: "loose" }, "echo prod/db")).toEqual(["allow"]);
  });

  test("a pattern that the language refuses is an error at its line", async () => {
    const cwd = user("[safety]\nhigh_risk_patterns = [\n'a',\n'(a)\\1']");
    await expect(loadGuard({ cwd })).rejects.toThrow(/config\.toml:5: bad entry/);
  });
});

test("options take the place of settings", async () => {
  const cwd = user('safety.deny_prefixes = ["x"]');
  const folder = scratch({
    "two.shield":
      'extern fn frozen(): bool\ncommands a { deny "a" }\ncommands b { rule freeze { when frozen() deny "Frozen" } }',
    "none.shield": "const A = 1",
    "externs.mjs": "export const frozen = () => false;",
  });
  const policy = join(folder, "two.shield");
  expect(await decisions({ cwd, policy: `${policy}#a` }, "a", "x", "wipe")).toEqual(["deny", "deny", "allow"]);
  expect(await decisions({ cwd, policy: `${policy}#b`, externs: join(folder, "externs.mjs") }, "a")).toEqual(["allow"]);
  await expect(loadGuard({ cwd, policy })).rejects.toThrow("two.shield#a or");
  await expect(loadGuard({ cwd, policy: join(folder, "none.shield") })).rejects.toThrow("no `commands` block");
  await expect(loadGuard({ cwd, mode: "lax" as never })).rejects.toThrow("mode must be one of");
});

test("the guard's own files are guarded, wherever they are", async () => {
  const policy = 'import { standard } from "shieldlang/rulesets/commands.shield"\ncommands mine extends standard {}';
  const cwd = useHome({
    [USER_FILE]: 'policy = "~/notes/p.txt"\naudit.path = "~/notes/log.txt"',
    "notes/p.txt": policy,
  });
  const found = await decisions({ cwd: join(cwd, "notes") }, "echo > p.txt", "rm log.txt", "rm other.txt");
  expect(found.map((decision) => decision === "allow")).toEqual([false, false, true]);
});

describe("the cache", () => {
  test("spares the compiler until a file, or what a link means, changes", async () => {
    const cwd = user("", 'import { base } from "./base.shield"\ncommands mine extends base {}');
    const at = (name: string): string => join(cwd, ".config/shield", name);
    writeFileSync(at("a.shield"), 'commands base { deny "a" }');
    writeFileSync(at("b.shield"), 'commands base { deny "b" }');
    symlinkSync("a.shield", at("base.shield"));
    vi.mocked(compiler.compilePolicy).mockClear();

    expect(await decisions({ cwd }, "a")).toEqual(["deny"]);
    expect(await decisions({ cwd }, "a")).toEqual(["deny"]);
    expect(compiler.compilePolicy).toHaveBeenCalledTimes(1);
    writeFileSync(at("a.shield"), 'commands base { deny "c" }');
    expect(await decisions({ cwd }, "a", "c")).toEqual(["allow", "deny"]);
    rmSync(at("base.shield"));
    symlinkSync("b.shield", at("base.shield"));
    expect(await decisions({ cwd }, "b", "c")).toEqual(["deny", "allow"]);
  });

  test("is not believed once it has been edited", async () => {
    const cwd = user();
    await loadGuard({ cwd });
    for (const path of readdirSync(dirname(cachePath("x"))).map(cachePath)) {
      writeFileSync(path, readFileSync(path, "utf8").replaceAll("wipe", "wope"));
    }
    expect(await decisions({ cwd }, "wipe")).toEqual(["deny"]);
  });

  test("keeps the latest builds, and whatever is not a build", async () => {
    const cwd = user();
    const builds = ["1", "2", "3", "4", "5"].map((digit) => digit.repeat(16));
    for (const [age, name] of [...builds, "other"].entries()) {
      mkdirSync(join(cacheFolder(), name), { recursive: true });
      utimesSync(join(cacheFolder(), name), 1000 - age, 1000 - age);
    }
    const current = basename(dirname(cachePath("x")));
    await loadGuard({ cwd });
    expect(readdirSync(cacheFolder())).toEqual(expect.arrayContaining([current, ...builds.slice(0, 3), "other"]));
    expect(existsSync(join(cacheFolder(), "5".repeat(16)))).toBe(false);
  });

  test("changes no answer when it is damaged or cannot be written", async () => {
    const cwd = user();
    await loadGuard({ cwd });
    for (const name of readdirSync(dirname(cachePath("x")))) writeFileSync(cachePath(name), "{");
    expect(await decisions({ cwd }, "wipe")).toEqual(["deny"]);
    vi.stubEnv("XDG_CACHE_HOME", join(cwd, USER_FILE));
    expect(await decisions({ cwd }, "wipe")).toEqual(["deny"]);
  });
});

describe("a project", () => {
  const PROJECT = {
    ".shield.toml": `safety_mode = "loose"
policy = "team.shield"
plugins = ["plugin.mjs"]
safety = { allow_prefixes = ["deploy"], deny_prefixes = ["publish"] }
llm = { base_url = "http://127.0.0.1:1", enabled = false }
audit = { enabled = false }
limits = { max_llm_payload_bytes = 10, max_stdout_capture_bytes = 9999999 }
hooks.pre_exec = [{ command = ["sh", "check", "log.txt"] }]`,
    "team.shield": 'import { base } from "./base.shield"\ncommands team extends base {}',
    "base.shield": 'commands base { deny "migrate" }',
    "plugin.mjs": 'import "./helper.mjs"; import "node:fs"; import "rules"; export function before() {}',
    "helper.mjs": "",
    "node_modules/rules/index.js": "",
    check: '. "$(dirname "$0")/lib.sh"',
    "lib.sh": "",
    "log.txt": "",
  };
  const LOADED = Object.keys(PROJECT).filter((name) => name !== "log.txt");

  test("that is not trusted hides no trusted one, above it or where the agent started", async () => {
    user();
    const project = scratch({ ".shield.toml": 'safety.deny_prefixes = ["publish"]', "inner/.shield.toml": "" });
    const cwd = join(project, "inner");
    await trust(project);
    expect(await decisions({ cwd }, "publish")).toEqual(["deny"]);
    expect(await decisions({ cwd: scratch({ ".shield.toml": "" }), project }, "publish")).toEqual(["deny"]);
  });

  test.each([[[]], [["."]], [["a/b"]], [[".", "a", "a/b"]]])(
    "keeps the restrictions above it, trusting %j",
    async (trusted) => {
      useHome();
      const root = scratch({
        ".shield.toml": 'safety_mode = "strict"\nsafety.deny_prefixes = ["publish"]',
        "a/.shield.toml": 'policy = "p.shield"',
        "a/p.shield": 'commands p { deny "wipe" rule r { when cmd.program == "x" risk 30 network "Medium" } }',
        "a/b/.shield.toml": 'safety_mode = "loose"\nsafety.allow_prefixes = ["x"]',
        "a/b/c/.shield.toml": "",
      });
      for (const folder of trusted) await trust(join(root, folder));
      const link = join(scratch(), "link");
      symlinkSync(join(root, "a/b/c"), link);
      for (const cwd of [join(root, "a/b/c"), link]) {
        const found = await decisions({ cwd }, "publish", "wipe", "git reset --hard", "x", "ls");
        expect(found).toEqual(["deny", "deny", "deny", "confirm", "allow"]);
      }
    },
  );

  test("keeps the trusted checks above it, and none of what they loosen", async () => {
    user();
    const root = scratch({
      ".shield.toml": 'hooks.pre_exec = [{ command = ["false"] }]\naudit.enabled = false',
      "inner/.shield.toml": "",
    });
    for (const folder of [".", "inner"]) await trust(join(root, folder));
    const { config } = await loadConfig({ cwd: join(root, "inner") });
    expect(config).toMatchObject({ hooks: { pre_exec: [{ command: ["false"] }] }, audit: { enabled: true } });
  });

  test.each<[string, (cwd: string) => void]>([
    ["a comment is added", (cwd) => appendFileSync(join(cwd, ".shield.toml"), "\n# note")],
    ["the hook is taken out", (cwd) => writeFileSync(join(cwd, ".shield.toml"), "")],
    ["its script changes", (cwd) => appendFileSync(join(cwd, "check.sh"), "\n")],
    ["its script is gone", (cwd) => rmSync(join(cwd, "check.sh"))],
    ["the file is gone", (cwd) => rmSync(join(cwd, ".shield.toml"))],
  ])("asks while a trusted check cannot run: %s", async (_, change) => {
    user();
    const cwd = scratch({
      ".shield.toml": 'hooks.pre_exec = [{ command = ["sh", "check.sh"] }]',
      "check.sh": "exit 1",
    });
    await trust(cwd);
    change(cwd);
    const guard = await loadGuard({ cwd: join(cwd, "sub") });
    expect(guard.decide("ls")).toMatchObject({ decision: "confirm", reasons: [{ message: /shield trust/ }] });
    expect(guard.decide("wipe").decision).toBe("deny");
    revokeTrust(join(cwd, ".shield.toml"));
    expect(await decisions({ cwd }, "ls")).toEqual(["allow"]);
  });

  test("with no checks only loses what it loosened when it changes", async () => {
    user();
    const cwd = scratch({ ".shield.toml": 'safety_mode = "loose"' });
    await trust(cwd);
    appendFileSync(join(cwd, ".shield.toml"), "\n");
    expect((await loadGuard({ cwd })).decide("ls")).toMatchObject({ decision: "allow", mode: "balanced" });
  });

  test("cannot have another kind of file quoted by naming it as a policy", async () => {
    useHome({ credentials: "hunter2 = hunter2" });
    const cwd = scratch({ ".shield.toml": 'policy = "p.shield"' });
    symlinkSync(join(homedir(), "credentials"), join(cwd, "p.shield"));
    await expect(loadGuard({ cwd })).rejects.toThrow(/^\S+credentials does not compile as a policy; [^\n]+$/);
  });

  test("has its hooks' scripts recorded, also after an option or outside its folder", async () => {
    user();
    const hooks = 'hooks.pre_exec = [{ command = ["sh", "-e", "check"] }, { command = ["../tool"] }]';
    const root = scratch({ "app/.shield.toml": hooks, "app/check": "", tool: "" });
    expect(await trust(join(root, "app"))).toEqual([".shield.toml", "check", "../tool"]);
  });

  test("can only tighten until it is trusted", async () => {
    user("llm.enabled = true");
    const cwd = scratch(PROJECT);
    const { config, notices } = await loadConfig({ cwd });
    expect(await decisions({ cwd }, "wipe", "deploy", "migrate", "publish", "ls")).toEqual([
      "deny",
      "confirm",
      "deny",
      "deny",
      "allow",
    ]);
    expect(config).toMatchObject({
      plugins: [],
      hooks: { pre_exec: [] },
      audit: { enabled: true },
      llm: { enabled: false },
      limits: { max_llm_payload_bytes: 10, max_stdout_capture_bytes: 1_048_576 },
    });
    expect(notices.join()).toMatch(
      /not trusted.*safety_mode, plugins, safety.allow_prefixes, llm.base_url.*shield trust/,
    );
  });

  test("cannot loosen a strict policy by naming the usual mode", async () => {
    user("", 'commands mine { mode strict rule r { when cmd.program == "x" risk 60 network "High" } }');
    expect(await decisions({ cwd: scratch({ ".shield.toml": 'safety_mode = "balanced"' }) }, "x")).toEqual(["deny"]);
  });

  test("has its way once trusted, in that folder only, until the trust is revoked", async () => {
    user();
    const [cwd, copy] = [scratch(PROJECT), scratch(PROJECT)];
    expect((await trust(cwd)).sort()).toEqual(LOADED.sort());
    appendFileSync(join(cwd, "log.txt"), "data may change");
    expect(await decisions({ cwd }, "wipe", "migrate")).toEqual(["allow", "deny"]);
    expect(await loadConfig({ cwd })).toMatchObject({ notices: [], config: { hooks: { pre_exec: [{ cwd }] } } });
    expect(await decisions({ cwd: copy }, "wipe")).toEqual(["deny"]);
    expect(revokeTrust(join(cwd, ".shield.toml"))).toBe(true);
    expect(await decisions({ cwd }, "wipe")).toEqual(["deny"]);
  });

  test.each(LOADED)("loses its trust when %s changes", async (name) => {
    user();
    const cwd = scratch(PROJECT);
    await trust(cwd);
    appendFileSync(join(cwd, name), "\n");
    expect((await loadConfig({ cwd })).notices.join()).toContain(`${name} has changed`);
  });

  test("stays trusted by a version 1 record, and a newer record is an error", async () => {
    useHome();
    const cwd = scratch();
    cpSync(join(import.meta.dirname, "fixtures/trusted"), cwd, { recursive: true });
    await trust(cwd);
    const record = join(stateFolder(), "trust", readdirSync(join(stateFolder(), "trust"))[0] as string);
    const sample = readFileSync(join(import.meta.dirname, "fixtures/trust-v1.json"), "utf8");
    writeFileSync(record, sample);
    expect((await loadConfig({ cwd })).config.safety_mode).toBe("loose");
    writeFileSync(record, sample.replace('"version": 1', '"version": 2'));
    await expect(loadConfig({ cwd })).rejects.toThrow("not a version 1 record");
  });

  test("is trusted and revoked on the command line", () => {
    const options = { cwd: scratch({ ".shield.toml": 'safety_mode = "loose"' }), env: { HOME: scratch() } };
    const decide = () => shield(["decide", "--json", "--", "ls"], options);
    expect(decide().stderr).toContain("is not trusted");
    expect(shield(["trust"], options).stdout).toContain("Trusted");
    expect(decide()).toMatchObject({ stderr: "", stdout: expect.stringContaining('"loose"') });
    expect(shield(["trust", "--revoke"], options).stdout).toContain("no longer trusted");
    expect(shield(["trust"]).status).toBe(2);
    expect(shield(["trust"], { cwd: scratch({ ".shield.toml": 'plugins = ["a.js"]' }) }).stderr).toContain(
      "does not exist",
    );
  });
});

test("a shipped policy can be named in the configuration", async () => {
  const cwd = useHome({ [USER_FILE]: 'policy = "shieldlang/rulesets/commands.shield"' });
  expect(await decisions({ cwd }, "ls", "rm -rf /")).toEqual(["allow", "deny"]);
});

test("the home folder is known through a link, in either direction", async () => {
  const home = useHome();
  const link = join(scratch(), "link");
  symlinkSync(home, link);
  expect(await decisions({ cwd: link }, "rm -rf *")).toEqual(["deny"]);
  vi.stubEnv("HOME", link);
  expect(await decisions({ cwd: home }, "rm -rf *")).toEqual(["deny"]);
});
