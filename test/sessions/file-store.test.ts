import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { fileStore } from "../../src/enforce/exec/index.ts";
import { toolGuard } from "../../src/enforce/llm.ts";
import { scratch } from "../support/index.ts";
import { SOURCE, till } from "./policy.ts";

const guardIn = (folder: string, session = "s") => toolGuard({ agent: till, session, store: fileStore(folder) });
const mail = (folder: string) => guardIn(folder).admit("mail", {});

/** A session in which a page has been read. */
async function marked() {
  const folder = join(scratch(), "new/sessions");
  const guard = guardIn(folder);
  await guard.user("Hello");
  await guard.admit("browse", { url: "https://example.com/private" });
  const path = join(folder, readdirSync(folder)[0] as string);
  return { folder, guard, path, log: readFileSync(path, "utf8") };
}

async function spenders(count: number, folder: string, source = SOURCE) {
  const script = join(import.meta.dirname, "spender.mjs");
  const children = Array.from({ length: count }, () => fork(script, [source, folder], { silent: true, execArgv: [] }));
  const ended = children.map(async (child) => {
    const [printed, [code]] = await Promise.all([text(child.stdout as never), once(child, "exit")]);
    return { code, ids: printed.split("\n").filter(Boolean) };
  });
  await Promise.all(children.map((child) => once(child, "message")));
  for (const child of children) child.send("start");
  return { children, ended: Promise.all(ended) };
}

test("eight processes spend exactly one budget", async () => {
  const ended = await (await spenders(8, scratch())).ended;
  expect(ended.map(({ code }) => code)).toEqual(Array(8).fill(0));
  expect(ended.flatMap(({ ids }) => ids)).toHaveLength(100);
});

test("after SIGKILL the log opens, and has every call that was admitted", async () => {
  const folder = scratch();
  const { children, ended } = await spenders(4, folder, SOURCE.replace("<= 100", "<= 1000000"));
  for (const child of children) {
    await setTimeout(150);
    child.kill("SIGKILL");
  }
  const admitted = (await ended).flatMap(({ ids }) => ids);
  const { events } = await fileStore(folder).open("s").read();
  expect(admitted.length).toBeGreaterThan(0);
  expect(events.flatMap((event) => (event.type === "admit" ? event.id : []))).toEqual(expect.arrayContaining(admitted));
});

test("a log that is cut at any byte opens, with every whole event", async () => {
  const { folder, path, log } = await marked();
  for (let length = 0; length <= log.length; length++) {
    writeFileSync(path, log.slice(0, length));
    const failed = length >= log.length - 1 ? ["clean"] : [];
    expect([(await mail(folder)).failed, (await mail(folder)).failed]).toEqual([failed, failed]);
  }
});

test("reading a session that has no log writes nothing", async () => {
  const folder = scratch();
  expect(await fileStore(join(folder, "new")).open("s").read()).toEqual({ events: [], restarted: false });
  expect(readdirSync(folder)).toEqual([]);
});

test("the log is private, and holds only what rules read", async () => {
  const { folder, path, log } = await marked();
  expect([statSync(folder).mode & 0o777, statSync(path).mode & 0o777]).toEqual([0o700, 0o600]);
  expect(log).not.toMatch(/Hello|private/);
});

test.each<[string, (log: string) => string]>([
  ["a byte order mark", (log) => `\ufeff${log}`],
  ["CRLF", (log) => log.replaceAll("\n", "\r\n")],
  ["blank lines", (log) => `\n${log.replaceAll("\n", "\n\n")}`],
  ["a tail of zeros", (log) => log + "\0".repeat(4096)],
])("a log with %s reads the same", async (_, save) => {
  const { folder, path, log } = await marked();
  writeFileSync(path, save(log));
  expect([(await mail(folder)).failed, (await mail(folder)).failed]).toEqual([["clean"], ["clean"]]);
});

test.each<[string, (log: string) => string]>([
  ["is damaged", (log) => log.replace('"admit"', "admit")],
  ["is damaged", (log) => log.replaceAll("\n", "\r")],
  ["is malformed", (log) => log.replace('"admit"', '"other"')],
  ["newer version", (log) => log.replace('{"v":1,"type":"admit"', '{"v":2,"type":"admit"')],
  ["upgrade it", (log) => log.replace('"v":1', '"v":2')],
  ["not a session's log", () => "something else"],
  ["not a session's log", (log) => "\0".repeat(log.length)],
])("a log that cannot be read refuses every call, and is left as it is: %s", async (cause, damage) => {
  const { folder, path, log } = await marked();
  writeFileSync(path, damage(log));
  const guard = guardIn(folder);
  for (const tool of ["mail", "browse"]) {
    expect(await guard.admit(tool, {})).toMatchObject({ failed: ["store"], details: [expect.stringContaining(cause)] });
  }
  expect(readFileSync(path, "utf8")).toBe(damage(log));
});

test("a folder that cannot be used refuses the call", async () => {
  const send = guardIn(join(scratch({ file: "" }), "file")).wrap("mail", () => "sent");
  expect(await send({})).toMatchObject({ refused: true });
});

test("a log that is removed or replaced while in use does not lose its mark", async () => {
  const { folder, guard, path } = await marked();
  rmSync(path);
  expect((await guard.admit("mail", {})).failed).toEqual(["store"]);
  for (let call = 0; call < 5; call++) await mail(folder);
  expect((await guard.admit("mail", {})).failed).toEqual(["store"]);
});

test("a new session clears out those that have expired, and nothing else", async () => {
  const { folder, path } = await marked();
  await guardIn(folder, "recent").admit("browse", {});
  writeFileSync(join(folder, "notes.ndjson"), "mine");
  for (const old of [path, join(folder, "notes.ndjson")]) utimesSync(old, 0, 0);
  await guardIn(folder, "new").admit("browse", {});
  expect(readdirSync(folder).map((name) => join(folder, name))).not.toContain(path);
  expect(readdirSync(folder)).toHaveLength(3);
});
