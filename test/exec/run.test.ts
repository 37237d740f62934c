import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { quoteArgv } from "../../runtime/command/quote.ts";
import { SHIELD, scratch, shield, standInEnv } from "../support/index.ts";

const project = (): string => scratch({ "p.shield": 'commands p { deny "touch denied" confirm "touch asked" }' });
const RUN = ["run", "--policy", "p.shield"];

test("input, output and the exit code pass through, and both records are kept", () => {
  const env = { HOME: scratch() };
  expect(shield(["run", "-c", "cat; echo err >&2; exit 7"], { input: "in", env })).toEqual({
    status: 7,
    stdout: "in",
    stderr: "err\n",
  });
  expect(shield(["audit"], { env }).stdout).toMatch(/allow .*\n.*outcome .*exited with code 7\n$/);
});

test.each([
  [["--", "touch", "denied"], "it is denied"],
  [["--", "touch", "asked"], "no terminal"],
  [["--", "no-such-program"], "command not found"],
  [["--policy", "absent.shield", "--", "touch", "a"], "no such file"],
])("%j is not started", (args, why) => {
  const cwd = project();
  expect(shield([...RUN, ...args], { cwd, input: "y\n" })).toMatchObject({
    status: 126,
    stderr: expect.stringContaining(why),
  });
  expect(existsSync(join(cwd, args.at(-1) as string))).toBe(false);
});

test("--json captures, and --timeout kills", () => {
  const { status, stdout } = shield(["run", "--json", "--timeout", "1", "-c", "echo up; sleep 60"]);
  expect(status).toBe(124);
  expect(JSON.parse(stdout)).toMatchObject({
    ran: true,
    exit: { timedOut: true },
    stdout: { text: "up\n", truncated: false },
  });
});

test.each([[[]], [["--timeout", "60"]]])("a signal reaches the command, with %j", async (options) => {
  const home = scratch();
  const child = spawn(process.execPath, [SHIELD, "run", ...options, "-c", "echo up; exec sleep 60"], {
    cwd: home,
    env: standInEnv(home),
  });
  await once(child.stdout, "data");
  child.kill("SIGTERM");
  expect(await once(child, "close")).toEqual([143, null]);
  expect(shield(["audit"], { env: { HOME: home } }).stdout).toContain("was ended by SIGTERM");
});

test.each(["SIGUSR1", "SIGALRM", "SIGWINCH"] as const)("%s is the command's to handle", async (signal) => {
  const home = scratch();
  const script = `process.on("${signal}", () => process.exit(9)); console.log("up"); setTimeout(() => {}, 20000)`;
  const child = spawn(process.execPath, [SHIELD, ...RUN, "--", process.execPath, "-e", script], {
    cwd: project(),
    env: standInEnv(home),
  });
  const said = text(child.stderr);
  await once(child.stdout, "data");
  child.kill(signal);
  expect([await once(child, "close"), await said]).toEqual([[9, null], ""]);
});

/** util-linux's `script` lends a command a terminal. */
const hasScript = spawnSync("script", ["--version"]).status === 0;

test.runIf(hasScript).each([
  ["y", "", true],
  ["", "", false],
  ["yes", "echo n | ", true],
  ["n", "echo y | ", false],
])("at a terminal, the answer %j after %j", async (answer, pipe, runs) => {
  const cwd = project();
  const line = pipe + quoteArgv([process.execPath, SHIELD, ...RUN, "--", "touch", "asked"]);
  const terminal = spawn("script", ["-qec", line, "/dev/null"], { cwd, env: standInEnv() });
  terminal.stdout.on("data", (shown) => String(shown).includes("[y/N]") && terminal.stdin.write(`${answer}\n`));
  const [status] = await once(terminal, "exit");
  expect([status, existsSync(join(cwd, "asked"))]).toEqual([runs ? 0 : 126, runs]);
});
