import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { SHIELD, scratch, shield, standInEnv } from "../support/index.ts";

const hasTmux = spawnSync("tmux", ["-V"]).status === 0;
const PATIENCE = { timeout: 30_000, interval: 100 };

/** `shield watch` in a tmux server of its own, between two looks at the terminal's settings. */
async function terminal() {
  const HOME = scratch({
    "app/.git/HEAD": "",
    "run.sh": `seq 1 40; stty -g > before
      sh -c 'echo $$ > pid; exec "$@"' sh "$@"; code=$?
      stty -g > after; echo "ended with $code"; exec sleep 100`,
  });
  const place = { cwd: join(HOME, "app"), env: { HOME } };
  const env = { ...standInEnv(HOME), CI: "true", DEV: "true", LANG: "C.UTF-8" };
  const tmux = (...args: string[]) =>
    spawnSync("tmux", ["-u", "-S", join(HOME, "tmux"), "-f", "/dev/null", ...args], {
      env,
      cwd: HOME,
      encoding: "utf8",
    }).stdout;
  tmux("new-session", "-d", "-x", "100", "-y", "24", "sh", "run.sh", process.execPath, SHIELD, "watch");
  onTestFinished(() => void tmux("kill-server"));

  const screen = () => tmux("capture-pane", "-p");
  const shows = (text: string) => expect.poll(screen, PATIENCE).toContain(text);
  const hook = (tool_name: string, tool_input: object) => {
    const event = { tool_name, tool_input, cwd: place.cwd, session_id: "s", permission_mode: "bypassPermissions" };
    return shield(["hook", "claude"], { ...place, input: JSON.stringify(event) }).stdout;
  };
  await shows("Nothing has been recorded yet.");
  return {
    ...{ tmux, screen, shows, hook },
    bash: (command: string) => hook("Bash", { command }),
    run: (...args: string[]) => shield(args, place).stdout,
    file: (name: string) => readFileSync(join(HOME, name), "utf8"),
    press: (...keys: string[]) => tmux("send-keys", ...keys),
    /** Takes the time that a person must, to read the next waiting call. */
    async choose(text: string) {
      tmux("send-keys", "Tab");
      await expect.poll(screen, PATIENCE).toMatch(new RegExp(`^\\* waiting .*${text}`, "m"));
      await sleep(600);
    },
  };
}

test("it needs a terminal, and a person", () => {
  expect(shield(["watch"])).toMatchObject({ status: 2, stderr: expect.stringContaining("needs a terminal") });
  expect(shield(["watch"], { env: { CLAUDECODE: "1" } }).stderr).toContain("only a person");
});

describe.skipIf(!hasTmux)("in a terminal", { timeout: 120_000 }, () => {
  test("decisions appear with their reasons, as text, across a rotation", async () => {
    const { bash, shows, screen, run, tmux } = await terminal();
    bash("echo '\x1b]2;title\x07\x1b[2J\u202e'");
    await shows("echo '\\u001b]2;title\\u0007\\u001b[2J\\u202e'");
    expect(tmux("display", "-p", "#{pane_title}")).not.toBe("title\n");
    run("audit", "rotate");
    bash("rm -rf /");
    await shows("(delete_system)");
    expect(screen()).toMatch(/deny +[\d:]+ +rm -rf \/.*\n +rotation .*\n +allow /);
  });

  test("a key answers the chosen call, however the list shifts", async () => {
    const { bash, shows, choose, press, run, tmux } = await terminal();
    const [, first] = /shield approve (\w+)/.exec(bash("git stash drop"));
    bash("git reset --hard");
    await shows("2 waiting");
    press("a");
    await shows("Choose a waiting call first");
    await choose("git stash drop");
    run("approve", first, "--reject");
    await shows("1 waiting");
    press("a");
    await shows("nothing was approved");
    expect(bash("git stash drop")).toContain("the user rejected it");

    await choose("git reset --hard");
    tmux("set-buffer", "a pasted sentence");
    tmux("paste-buffer");
    bash("git push --force");
    await shows("2 waiting");
    press("a");
    await shows("Approved, once.");
    expect([bash("git reset --hard"), bash("git push --force")]).toEqual(["", expect.stringContaining("deny")]);
    await choose("git push --force");
    press("r");
    await shows("Rejected.");
    expect(bash("git push --force")).toContain("the user rejected it");
  });

  test("all of a call must be seen, at any size", async () => {
    const { hook, shows, choose, press, screen, tmux } = await terminal();
    const content = `${"# 日本語 ".repeat(20)}\n${"alias l=ls\n".repeat(12)}TOKEN=hunter2 the_last_line`;
    const write = () => hook("Write", { file_path: "~/.zshrc", content });
    write();
    await shows("1 waiting");
    await choose("write ");
    press("a");
    await shows("Read it to the end first");
    expect(
      screen()
        .split("─\n")[1]
        .replace(/\n {2}… /g, "")
        .match(/日本語/g),
    ).toHaveLength(20);
    tmux("resize-window", "-x", "30", "-y", "6");
    await shows("Enlarge the window.");
    press("a");
    tmux("resize-window", "-x", "80", "-y", "30");
    await shows("Space shows more");
    expect(screen()).toMatch(/^shield watch: 1 waiting/);
    press("Space");
    await shows("> TOKEN=*** the_last_line");
    press("a");
    await shows("Approved, once.");
    expect(write()).toBe("");
    press("q");
    await shows("ended with 0");
    expect(tmux("capture-pane", "-p", "-S", "-")).toMatch(/^1\n2\n/);
  });

  test.each([
    ["Ctrl+C", 0, ({ press }) => press("C-c")],
    ["SIGTERM", 143, ({ file }) => process.kill(Number(file("pid")), "SIGTERM")],
    ["an error", 2, ({ tmux }) => tmux("run-shell", "mkdir -p .local/state/shield/ledger.ndjson")],
  ])("the terminal is restored after %s", async (_, code, end) => {
    const opened = await terminal();
    end(opened);
    await opened.shows(`ended with ${code}`);
    expect(opened.tmux("display", "-p", "#{alternate_on} #{cursor_flag}")).toBe("0 1\n");
    expect(opened.screen()).toMatch(code === 2 ? /40\nshield: cannot read the ledger/ : /40\nended/);
    expect(opened.file("after")).toBe(opened.file("before"));
  });
});
