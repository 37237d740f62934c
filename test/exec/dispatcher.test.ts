import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import {
  Dispatcher,
  type DispatcherOptions,
  Ledger,
  type LedgerRecord,
  loadDispatcher,
  type Plugin,
  preExecPlugin,
} from "../../src/enforce/exec/index.ts";
import { exitCodeOf, runInTerminal } from "../../src/enforce/exec/terminal.ts";
import { compile } from "../../src/library/compile.ts";
import { USER_FILE, useHome } from "../config/home.ts";
import { scratch } from "../support/index.ts";

const policy = compile('commands p { deny "touch denied" because "Not that" confirm "touch asked" }')
  .p as DispatcherOptions["policy"];

function setUp(options: Partial<DispatcherOptions> = {}) {
  const cwd = scratch();
  const ledger = new Ledger({ path: join(scratch(), "ledger.ndjson") });
  const dispatcher = new Dispatcher({ policy, cwd, ledger, ...options });
  return {
    cwd,
    ledger,
    dispatch: dispatcher.dispatch.bind(dispatcher),
    made: (name: string): boolean => existsSync(join(cwd, name)),
    records: (): LedgerRecord[] =>
      readFileSync(ledger.path, "utf8")
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line)),
  };
}

/** A process that is killed stays a zombie until something reaps it. */
function isRunning(pid: string): boolean {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid.trim()], { encoding: "utf8" }).stdout.trim());
}

describe("admission", () => {
  test("a denied command never runs, whoever agrees", async () => {
    const { dispatch, made, records } = setUp({
      confirm: () => true,
      plugins: [{ before: () => ({ decision: "allow" }) }],
    });
    expect(await dispatch(["touch", "denied"])).toMatchObject({ ran: false, refusal: "denied: Not that" });
    expect(made("denied")).toBe(false);
    expect(records()).toMatchObject([{ decision: "deny", argv: ["touch", "denied"], policy_hash: expect.any(String) }]);
  });

  test.each<[string, DispatcherOptions["confirm"], boolean]>([
    ["a yes", async () => true, true],
    ["a no", () => false, false],
    ["something truthy", () => "no" as never, false],
    ["a throw", () => Promise.reject(new Error("closed")), false],
    ["nobody", undefined, false],
  ])("confirm with %s", async (_, confirm, ran) => {
    const { dispatch, made } = setUp({ confirm });
    expect([(await dispatch("touch asked")).ran, made("asked")]).toEqual([ran, ran]);
  });

  test("the order is confirm, plugins, record, run, record, plugins", async () => {
    const seen: unknown[] = [];
    const look = (step: string) => () => void seen.push([step, existsSync(ledger.path) && records().length]);
    const { dispatch, ledger, records } = setUp({
      confirm: () => look("confirm")() ?? true,
      plugins: [{ before: look("before"), after: look("after") }],
    });
    const { stdout } = await dispatch(`touch asked; grep -c . ${ledger.path}; exit 3`, { note: "why" });
    expect([stdout?.text, ...seen]).toEqual(["1\n", ["confirm", false], ["before", false], ["after", 2]]);
    expect(records()).toMatchObject([
      { note: "why; confirmed" },
      { event: "outcome", data: { decision_seq: 1, code: 3 } },
    ]);
  });

  test("a command that cannot be recorded does not run", async () => {
    const { dispatch, made } = setUp({ ledger: new Ledger({ path: scratch() }) });
    expect((await dispatch("touch a")).refusal).toContain("cannot write to the ledger");
    expect(made("a")).toBe(false);
  });

  test("an outcome that cannot be recorded is a warning", async () => {
    const { dispatch, ledger } = setUp();
    const result = await dispatch(`rm ${ledger.path}; mkdir ${ledger.path}`);
    expect(result).toMatchObject({ ran: true, warnings: [expect.stringContaining("outcome was not recorded")] });
  });

  test("what runs is what was judged, whatever is changed meanwhile", async () => {
    const argv = ["touch", "asked"];
    const { dispatch, made } = setUp({
      confirm: (pending) => {
        argv[1] = "denied";
        return !Reflect.set(pending.argv, 1, "denied");
      },
    });
    await dispatch(argv);
    expect([made("asked"), made("denied")]).toEqual([true, false]);
  });

  test("arguments that make no sense are refused", async () => {
    const { dispatch } = setUp();
    await expect(dispatch("cat", { stdin: "text" as never })).rejects.toThrow("stdin must be");
    await expect(dispatch([])).rejects.toThrow("a command is");
    await expect(dispatch("true", { cwd: "absent" })).rejects.toThrow("no such folder");
    await expect(dispatch("true", { timeoutMs: Infinity })).rejects.toThrow("time-out");
  });
});

describe("plugins", () => {
  test.each<[string, Plugin["before"]]>([
    ["Frozen", () => ({ decision: "deny", reason: "Frozen" })],
    ["nobody to ask", () => ({ decision: "confirm" })],
    ["plugin failed: oops", () => Promise.reject(new Error("oops"))],
    ["must return nothing", () => false as never],
  ])("tighten: %s", async (refusal, before) => {
    const { dispatch, made } = setUp({ plugins: [{ before }] });
    expect((await dispatch("touch a")).refusal).toContain(refusal);
    expect(made("a")).toBe(false);
  });

  test("a person is asked once, and a throw afterwards is a warning", async () => {
    const confirm = vi.fn(() => true);
    const plugin: Plugin = {
      name: "p",
      before: () => ({ decision: "confirm" }),
      after: () => Promise.reject(new Error("late")),
    };
    expect(await setUp({ confirm, plugins: [plugin] }).dispatch("touch asked")).toMatchObject({
      ran: true,
      warnings: ["p failed after the command: late"],
    });
    expect(confirm).toHaveBeenCalledTimes(1);
  });

  test("pre-exec hooks run in order, see the command, and stop at the first failure", async () => {
    const hooks = ["cat > first", "echo no thanks >&2; exit 4", "touch third"].map((line) => ({
      command: ["sh", "-c", line],
    }));
    const { dispatch, made, cwd } = setUp({ plugins: [preExecPlugin(hooks)] });
    expect((await dispatch("touch a")).refusal).toContain("exited with code 4: no thanks");
    expect(JSON.parse(readFileSync(join(cwd, "first"), "utf8")).command).toBe("touch a");
    expect([made("third"), made("a")]).toEqual([false, false]);
  });

  test.each([
    [["sleep", "60"], "timed out after 50 ms"],
    [["no-such-hook"], "command not found"],
  ])("the pre-exec hook %j denies", async (command, refusal) => {
    expect(
      (await setUp({ plugins: [preExecPlugin([{ command, timeout_ms: 50 }])] }).dispatch("true")).refusal,
    ).toContain(refusal);
  });
});

describe("running", () => {
  const { dispatch, cwd } = setUp({ ledger: false });

  test("an argv meets no shell", async () => {
    expect((await dispatch(["echo", "$HOME", "*", "; a"])).stdout?.text).toBe("$HOME * ; a\n");
  });

  test("a line is all that Bash runs", async () => {
    const env = {
      BASH_ENV: join(scratch({ rc: "echo extra" }), "rc"),
      "BASH_FUNC_pwd%%": "() { echo swapped; }",
      WHO: "me",
    };
    expect((await dispatch("pwd; echo $WHO", { env })).stdout?.text).toBe(`${cwd}\nme\n`);
  });

  test("input is none or bytes, which need not be read", async () => {
    expect((await dispatch(["cat"])).stdout?.text).toBe("");
    expect([...((await dispatch(["cat"], { stdin: Uint8Array.of(0, 255) })).stdout?.bytes ?? [])]).toEqual([0, 255]);
    expect((await dispatch(["true"], { stdin: new Uint8Array(1_000_000) })).exit?.code).toBe(0);
  });

  test("output is capped on each stream, and streamed whole", async () => {
    let streamed = 0;
    const onStdout = (chunk: Uint8Array): unknown => (streamed += chunk.length);
    expect(
      await dispatch("printf aéé; head -c 300000 /dev/zero; printf abcd >&2", { maxOutputBytes: 4, onStdout }),
    ).toMatchObject({
      exit: { code: 0 },
      stdout: { text: "aé", truncated: true },
      stderr: { text: "abcd", truncated: false },
    });
    expect(streamed).toBe(300_005);
  });

  test("how it ended is a result", async () => {
    expect((await dispatch("kill -TERM $$")).exit).toEqual({
      code: null,
      signal: "SIGTERM",
      notFound: false,
      timedOut: false,
    });
    expect(await dispatch(["no-such-program"])).toMatchObject({ ran: false, exit: { code: null, notFound: true } });
    expect(await dispatch([cwd])).toMatchObject({
      ran: false,
      exit: { notFound: false, error: expect.stringContaining("permission denied") },
    });
  });

  test.each([
    ["exit 3", 3, ""],
    ["kill -TERM $$", 143, ""],
    ["sleep 60", 124, "killed after 1000 ms"],
    ["touch denied", 126, "Not that"],
  ])("in a terminal, %s gives the code %i", async (line, code, said) => {
    const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    const options = { stdin: "none", timeoutMs: code === 124 ? 1000 : undefined } as const;
    const result = await runInTerminal(new Dispatcher({ policy, cwd, ledger: false }), line, options);
    const printed = write.mock.calls.join();
    write.mockRestore();
    expect([exitCodeOf(result), printed]).toEqual([code, expect.stringContaining(said)]);
  });

  test("a time-out kills the whole group", async () => {
    const { exit, stdout } = await dispatch("sleep 60 & echo $!; wait", { timeoutMs: 1000 });
    expect(exit).toMatchObject({ timedOut: true, signal: "SIGKILL" });
    await expect.poll(() => isRunning(stdout?.text ?? "")).toBe(false);
  });

  test("aborting kills, or keeps it from starting", async () => {
    const controller = new AbortController();
    const options = { signal: controller.signal, onStdout: () => controller.abort() };
    expect((await dispatch("echo up; sleep 60", options)).exit).toMatchObject({ signal: "SIGKILL", timedOut: false });
    expect((await dispatch("true", options)).ran).toBe(false);
  });
});

test("the configuration gives the plugins, the limit and the user's ledger", async () => {
  const cwd = useHome({
    [USER_FILE]: 'policy = "~/p.shield"\nplugins = ["~/p.mjs"]\nlimits.max_stdout_capture_bytes = 2',
    "p.shield": "commands p {}",
    "p.mjs":
      'export default { word: "no", before({ argv }) { if (argv.includes(this.word)) return { decision: "deny" }; } };',
  });
  const dispatcher = await loadDispatcher({ cwd });
  expect((await dispatcher.dispatch(["echo", "yes"])).stdout).toMatchObject({ text: "ye", truncated: true });
  expect((await dispatcher.dispatch(["echo", "no"])).refusal).toBe("denied: p.mjs objects");
  expect(await new Ledger().verify()).toMatchObject({ ok: true, records: 3 });
});

test("a plugin that does nothing is an error", async () => {
  const cwd = useHome({ [USER_FILE]: 'plugins = ["~/p.mjs"]', "p.mjs": "export const befor = () => {};" });
  await expect(loadDispatcher({ cwd })).rejects.toThrow("neither `before` nor `after`");
});

test("an abort while the record is being written still ends the command", async () => {
  const { dispatch, ledger } = setUp();
  const controller = new AbortController();
  const append = ledger.appendDecision.bind(ledger);
  vi.spyOn(ledger, "appendDecision").mockImplementation((...args) => append(...args).finally(() => controller.abort()));
  expect((await dispatch(["sleep", "3"], { signal: controller.signal })).exit?.signal).toBe("SIGKILL");
});
