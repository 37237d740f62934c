import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { showCommand } from "../../src/cli/assistant/display.ts";
import { Keyboard } from "../../src/cli/assistant/keyboard.ts";
import { SavedHistory } from "../../src/cli/assistant/saved-history.ts";
import { Shell } from "../../src/cli/assistant/shell.ts";
import { scratch, standInEnv } from "../support/index.ts";
import { MODEL, serve, vendorReply } from "./model-server.ts";

const [CTRL_C, CTRL_D, CLEAR, UP] = ["\x03", "\x04", "\x15", "\x1b[A"];

/** A terminal whose person types the next of `answers` whenever a line is read. */
function terminal(answers: string[] = []) {
  const input = Object.assign(new PassThrough(), { setRawMode: () => input });
  const output = Object.assign(new PassThrough(), { isTTY: true, columns: 200 }).resume();
  input.on("newListener", (event) => {
    if (event === "keypress") setImmediate(() => input.write(answers.shift() ?? ""));
  });
  return { input, keyboard: new Keyboard(input as never, output as never) };
}

/** A reply that is a number is an HTTP status. With no replies left, the model never answers. */
async function session(replies: (string | number)[], answers: string[] = [], enabled = true) {
  const server = await serve((seen) => {
    const reply = seen.path === "/api/tags" ? "" : replies.shift();
    if (reply === undefined) return undefined;
    return typeof reply === "number" ? { status: reply } : vendorReply(seen, reply);
  });
  const home = scratch({
    ".config/shield/config.toml": `safety_mode = "loose"
      safety = { allow_prefixes = ["touch"], deny_prefixes = ["touch forbidden"] }
      llm = { enabled = ${enabled}, model = "${MODEL}", base_url = "${server.url}", invocation = { nl_session = true, assist_on_not_found = true } }`,
    "work/my dir/.shield.toml": 'safety.deny_prefixes = ["touch local"]',
  });
  for (const [name, value] of Object.entries({ ...standInEnv(home), SHIELD_CONFIG: "" })) vi.stubEnv(name, value);
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => {
    stderr.mockRestore();
    vi.unstubAllEnvs();
  });
  const { input, keyboard } = terminal(answers);
  const shell = await Shell.open({ cwd: join(home, "work") }, keyboard);
  const told = () => stderr.mock.calls.map(([text]) => text).join("");
  const made = (...names: string[]) => names.filter((name) => existsSync(join(home, "work", name)));
  const type = async (...lines: string[]) => {
    for (const line of lines) await shell.handle(line);
  };
  return { shell, server, input, told, made, type };
}

describe("the shell", () => {
  test("runs what is allowed, and shows why the rest is not", async () => {
    const { shell, type, made, told } = await session([]);
    await type("touch fine", "", "# note", "touch forbidden", "exit");
    expect(made("fine", "forbidden")).toEqual(["fine"]);
    expect(told()).toMatch(/deny.*touch forbidden.*not run/s);
    expect([shell.hasEnded, shell.status]).toEqual([true, 126]);
  });

  test("a model's command waits for a yes, even when it is allow-listed in loose mode", async () => {
    const { type, made } = await session(["touch a", "touch b", "touch c"], ["\r", "y\r", CTRL_C]);
    await type("? one", "? two", "? three");
    expect(made("a", "b", "c")).toEqual(["b"]);
  });

  test("an edit is judged and confirmed again", async () => {
    const answers = ["e\r", `${CLEAR}touch forbidden\r`, "e\r", `${CLEAR}touch b\r`, "e\r", "c\r", "yes\r"];
    const { type, made } = await session(["touch a"], answers);
    await type("? make a file");
    expect([made("a", "forbidden", "b", "bc"), answers]).toEqual([["bc"], []]);
  });

  test("`?` switches to plain words, where `!` runs a command", async () => {
    const { shell, type, made } = await session(["touch a"], ["y\r"]);
    await type("?", "make a file", "!touch b");
    expect([shell.prompt, made("a", "b")]).toEqual(["shield ~/work ? ", ["a", "b"]]);
  });

  test("suggests a correction after 127, without sending credentials", async () => {
    const { server, type, made } = await session(["touch a"], ["y\r"]);
    await type("no-such-program --password hunter2 2>/dev/null");
    expect(made("a")).toEqual(["a"]);
    expect(server.received.at(-1)?.body).toContain("no-such-program --password ***");
  });

  test("calls nothing unless the model is enabled", async () => {
    const { shell, server, type, told } = await session([], [], false);
    await type("? help", "no-such-program 2>/dev/null");
    expect([server.received, shell.status]).toEqual([[], 127]);
    expect(told()).toContain("enabled = true");
  });

  test("goes on after a rate limit or a cancelled wait", async () => {
    const { server, input, type, made, told } = await session([429]);
    await type("? one");
    const waiting = type("? two");
    await vi.waitUntil(() => server.received.length === 4, 60_000);
    input.write(CTRL_C);
    await waiting;
    await type("touch after");
    expect(told()).toMatch(/rate limit.*cancelled/s);
    expect(made("after")).toEqual(["after"]);
  });

  test("follows a change to the configuration", async () => {
    const { type, made } = await session([]);
    writeFileSync(join(homedir(), "work/.shield.toml"), 'safety.deny_prefixes = ["touch late"]');
    await type("touch late", "touch fine");
    expect(made("late", "fine")).toEqual(["fine"]);
  });

  test("cd carries over, and brings in that folder's configuration", async () => {
    const { shell, type, made, told } = await session([]);
    await type('cd "my dir"', "touch local", "touch here", "cd absent", "cd -", "touch local", "export A=1");
    expect(made("my dir/local", "my dir/here", "local")).toEqual(["my dir/here", "local"]);
    expect(shell.prompt).toBe("shield ~/work $ ");
    expect(told()).toMatch(/absent.*lasted only for its line/s);
  });
});

describe("the keyboard", () => {
  test("keeps pasted lines for the prompt, and takes neither them nor earlier keys as an answer", async () => {
    const { input, keyboard } = terminal(["one\ry\rthr", "n\r", "ee\r"]);
    expect(await keyboard.nextLine("$ ", [])).toBe("one");
    input.write("y\r");
    expect(await keyboard.answer("[N]o: ")).toBe("n");
    expect(await keyboard.nextLine("$ ", [])).toBe("y");
    expect(await keyboard.nextLine("$ ", [])).toBe("three");
  });

  test.each([
    [`${UP}${UP}\r`, "older"],
    [`half${CTRL_C}`, ""],
    [CTRL_D, undefined],
  ])("%j gives %j", async (keys, line) => {
    const { keyboard } = terminal([keys]);
    expect(await keyboard.nextLine("$ ", ["older", "newer"])).toBe(line);
  });
});

test("a command is shown so that nothing in it hides", () => {
  expect(showCommand("printf 'a\\n'")).toBe("  printf 'a\\n'\n");
  expect(showCommand("a\\n\nb\x1b[2K\r\u202e\u200b\u00a0")).toContain(String.raw`a\\n\nb\u001b[2K\r\u202e\u200b\u00a0`);
});

describe("the saved history", () => {
  test("is private, and leaves out credentials", () => {
    const path = join(scratch(), "state/history");
    const history = new SavedHistory(path, expect.unreachable);
    for (const line of ["ls", "ls", " hidden", "login --password hunter2", "pwd"]) history.add(line);
    expect(new SavedHistory(path, expect.unreachable).lines).toEqual(["ls", "pwd"]);
    expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  test("is cut back when it has grown", () => {
    const path = join(scratch({ history: `${"old\r\n".repeat(3000)}new\r\n` }), "history");
    expect(new SavedHistory(path, expect.unreachable).lines.at(-1)).toBe("new");
    expect(readFileSync(path, "utf8").trim().split("\n")).toHaveLength(1000);
  });

  test("warns once if it cannot be kept", () => {
    const warn = vi.fn();
    new SavedHistory(scratch(), warn).add("ls");
    expect(warn).toHaveBeenCalledOnce();
  });
});
