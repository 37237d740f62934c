import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Run, SHIELD, scratch, shield, standInEnv } from "../support/index.ts";
import { MODEL, serve, vendorReply } from "./model-server.ts";

const KEY = "sk-test-0123456789abcdef";

/** Runs the built command without blocking, since the model's server lives in this process. */
async function ask(args: string[], reply: string, llm = "enabled = true") {
  const server = await serve((seen) => vendorReply(seen, reply));
  const home = scratch({
    ".config/shield/config.toml": `safety.deny_prefixes = ["touch forbidden"]\n[llm]\n${llm}\nmodel = "${MODEL}"\nbase_url = "${server.url}"`,
  });
  const cwd = scratch();
  const env = { ...standInEnv(home), OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY, PRIVATE: "unrelated-value" };
  const run = await new Promise<Run>((resolve) => {
    const child = execFile(process.execPath, [SHIELD, "ask", ...args], { cwd, env }, (_error, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end("y\n");
  });
  return { ...run, server, cwd, ledger: () => readFileSync(join(home, ".local/state/shield/ledger.ndjson"), "utf8") };
}

test.each(["ollama", "openai", "anthropic"])(
  "with no terminal, %s's command is printed and recorded, not run",
  async (provider) => {
    const run = await ask(["make", "a file"], "```bash\ntouch a\n```", `enabled = true\nprovider = "${provider}"`);
    expect([run.status, run.stdout, readdirSync(run.cwd)]).toEqual([3, "touch a\n", []]);
    expect(JSON.parse(run.ledger())).toMatchObject({ decision: "confirm", argv: ["bash", "-c", "touch a"] });
    const sent = run.server.received.at(-1)?.body;
    expect(sent).toContain("make a file");
    expect(`${sent}${run.stderr}${run.ledger()}`).not.toMatch(/unrelated-value|sk-test/);
  },
);

test("--json gives the command and its decision", async () => {
  const { status, stdout } = await ask(["--json", "x"], "touch forbidden");
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { command: "touch forbidden", decision: "deny" }]);
});

test("control characters never reach the terminal", async () => {
  const { stdout, stderr } = await ask(["x"], "touch a \x1b[2K\rls");
  expect([...(stdout + stderr)].filter((character) => character < " " && character !== "\n")).toEqual([]);
});

test("nothing is called while the model is off", async () => {
  const { status, stderr, server } = await ask(["x"], "ls", "");
  expect([status, server.received]).toEqual([2, []]);
  expect(stderr).toContain("enabled = true");
});

test("shield shell takes piped lines, as any editor saves them", () => {
  const { status, stdout } = shield(["shell"], {
    input: "\ufeffecho one\r\n\r\ncat\r\necho two\r\nexit 4\r\necho three\r\n",
  });
  expect([status, stdout]).toEqual([4, "one\ntwo\n"]);
});
