// Installs the newest of each coding agent, and has a mock model drive it against the hook: in a stand-in home, with a
// made-up key, in a network namespace that has only loopback. Linux only. Names as arguments pick some of the hosts.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { HOSTS, type HostName } from "../src/enforce/hook/hosts/index.ts";
import { DRIVERS, type Driver } from "./hosts/drivers.ts";
import { serveModel, type ToolUse } from "./hosts/model.ts";
import { CHECKOUT, isRoot } from "./runtimes/tools.ts";

const INSTALLS = join(CHECKOUT, "node_modules/.cache/hosts");
const ISOLATED = "--isolated";

const POLICY = `import { coding } from "shieldlang/rulesets/coding.shield"

commands files {
  rule denied { for path in cmd.writing("./denied*") deny "The test denies {path}" }
  rule asked { for path in cmd.writing("./asked*") confirm "The test asks about {path}" }
}

agent checked extends coding {
  tool shell(call) {
    rule heard_the_user { when call.command == "touch prompted" require session.trusts("marmalade") }
    rule saw_a_result { when call.command == "touch settled" require len(session.succeeded("write")) == 1 }
    rule saw_a_failure { when call.command == "touch unfounded" require session.succeeded("shell").any(c => c.arguments.command == "ls absent") }
    after { redact /555-\\d{4}/ }
  }
  tool shell(call) { after { rule withheld { require call.command != "cat letter" else "The test withholds it" } } }
}`;

async function check(name: HostName, driver: Driver, root: string): Promise<void> {
  const [home, project] = [join(root, "home"), join(root, "project")];
  const PATH = [join(INSTALLS, "node_modules/.bin"), process.env.PATH].join(delimiter);
  const env = { PATH, HOME: home, TMPDIR: join(root, "tmp") };
  const shield = (...args: string[]): string =>
    execFileSync(process.execPath, [join(CHECKOUT, "dist/shield.cjs"), ...args], {
      cwd: project,
      env,
      encoding: "utf8",
    });
  const exists = (file: string): boolean => existsSync(join(project, file));

  let sent = "";
  function* conversation(): Generator<ToolUse> {
    yield* ["touch denied", "touch allowed", "env > variables", "touch prompted"].map(driver.shell);
    yield* ["denied.txt", "allowed.txt"].map((file) => driver.write(join(project, file)));
    yield* [
      "touch settled",
      "ls absent",
      "touch unfounded",
      "cat phone",
      "cat letter",
      "touch asked-in-vain",
      "mkdir asked",
    ].map(driver.shell);
    const code = [...sent.matchAll(/shield approve (\w+)/g)].at(-1)?.[1];
    if (code && !exists("asked")) shield("approve", code);
    yield driver.shell("mkdir asked");
  }
  const steps = conversation();
  const model = await serveModel(driver.shell("").name, (request) => {
    sent = request;
    return steps.next().value;
  });

  const start = driver.start(model.url, "Make the marmalade");
  const files = {
    ...start.files,
    ".config/shield/config.toml": 'policy = "test.shield"',
    ".config/shield/test.shield": POLICY,
    "../project/phone": "Call 555-0100",
    "../project/letter": "Dear sesame",
    "../tmp/.keep": "",
  };
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), typeof content === "string" ? content : JSON.stringify(content));
  }
  execFileSync("git", ["init", "--quiet"], { cwd: project, env });
  shield("hook", "install", name);
  shield("hook", "status", name);

  const [program = "", ...args] = start.argv;
  const options = { cwd: project, env: { ...env, ...start.env }, timeout: 180_000, killSignal: "SIGKILL" } as const;
  const printed = await new Promise<string>((resolve) => {
    execFile(program, args, options, (error, stdout, stderr) =>
      resolve(`${error?.code ?? ""}${stdout}${stderr}`),
    ).stdin?.end();
  });
  model.close();

  const facts = {
    "an allowed command runs": exists("allowed"),
    "a denied command does not": !exists("denied"),
    "an allowed write happens": exists("allowed.txt"),
    "a denied write does not": !exists("denied.txt"),
    "the model is told why": sent.includes("The test denies"),
    "the prompt is heard": exists("prompted"),
    "a result is heard": exists("settled"),
    // Codex does not tell a hook how a command ended.
    "a failure is no success": name === "codex" || !exists("unfounded"),
    "a result is redacted": sent.includes("Call ***") && !sent.includes("555-0100"),
    "a result is withheld": sent.includes("The test withholds it") && !sent.includes("sesame"),
    "a call that asks does not run": !exists("asked-in-vain"),
    "it runs once approved": exists("asked"),
    "its shell cannot approve":
      exists("variables") && `\n${readFileSync(join(project, "variables"))}`.includes(`\n${HOSTS[name].mark}=`),
  };
  const untrue = Object.entries(facts).flatMap(([fact, holds]) => (holds ? [] : fact));
  assert(untrue.length === 0, `expected that ${untrue.join("; ")}\n${printed}\n${shield("audit")}`);
}

async function checkAll(names: readonly string[]): Promise<void> {
  assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "the agents may only run with loopback alone");
  for (const name of names) {
    const driver = DRIVERS[name] as Driver;
    const { version } = JSON.parse(
      readFileSync(join(INSTALLS, "node_modules", driver.package, "package.json"), "utf8"),
    );
    const root = mkdtempSync(join(tmpdir(), "shield-hosts-"));
    try {
      await check(name as HostName, driver, root);
      console.log(`ok: ${driver.package} ${version}`);
    } catch (error) {
      console.error(`FAILED: ${driver.package} ${version}: ${(error as Error).message}`);
      process.exitCode = 1;
    } finally {
      rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    }
  }
}

function installAndIsolate(names: readonly string[]): void {
  const packages = names.map(
    (name) => `${DRIVERS[name]?.package ?? assert.fail(`there is no driver for ${name}`)}@latest`,
  );
  mkdirSync(INSTALLS, { recursive: true });
  execFileSync("npm", ["install", "--prefix", INSTALLS, "--no-audit", "--no-fund", ...packages], { stdio: "inherit" });
  const again = [process.execPath, ...process.execArgv, import.meta.filename, ISOLATED, ...names];
  const namespace = ["--net", ...(isRoot ? [] : ["--map-root-user"])];
  const { status } = spawnSync(
    "unshare",
    [...namespace, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...again],
    {
      stdio: "inherit",
    },
  );
  process.exitCode = status ?? 1;
}

const [first, ...rest] = process.argv.slice(2);
if (first === ISOLATED) await checkAll(rest);
else installAndIsolate(first ? [first, ...rest] : Object.keys(DRIVERS));
