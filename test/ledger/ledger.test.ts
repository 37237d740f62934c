import { spawn, spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, closeSync, copyFileSync, openSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import type { LedgerRecord } from "../../runtime/ledger/record.ts";
import type { Verdict } from "../../runtime/types.ts";
import { Ledger } from "../../src/enforce/ledger/ledger.ts";
import { waitForLock } from "../../src/enforce/ledger/lock.ts";
import { ROOT, scratch } from "../support/index.ts";

const FIXTURES = join(import.meta.dirname, "fixtures");

async function ledgerOf(count: number): Promise<Ledger> {
  const ledger = new Ledger({ path: join(scratch(), "state/ledger.ndjson") });
  await Promise.all(
    Array.from({ length: count }, (_, index) => ledger.append({ decision: "allow", argv: ["echo", `é${index + 1}`] })),
  );
  return ledger;
}

async function recordsOf(ledger: Ledger): Promise<LedgerRecord[]> {
  const records: LedgerRecord[] = [];
  for await (const record of ledger.records()) records.push(record);
  return records;
}

function rewrite({ path }: Ledger, change: (lines: string[]) => unknown[]): void {
  writeFileSync(path, `${change(readFileSync(path, "utf8").trimEnd().split("\n")).join("\n")}\n`);
}

function reseal(line: string): string {
  const body = line.replace(/,"hash":"\w+"}$/, "}");
  return `${body.slice(0, -1)},"hash":"${hash("sha256", body)}"}`;
}

test("records are chained in the order of the calls, in a private file", async () => {
  const ledger = await ledgerOf(3);
  const records = await recordsOf(ledger);
  expect(records.map(({ seq, argv }) => [seq, argv[1]])).toEqual([
    [1, "é1"],
    [2, "é2"],
    [3, "é3"],
  ]);
  expect(records[1]).toMatchObject({ version: 1, cwd: process.cwd(), policy_hash: null, prev_hash: records[0]?.hash });
  expect(await ledger.verify()).toEqual({ ok: true, records: 3, head: records[2]?.hash, torn: [] });
  expect(statSync(ledger.path).mode & 0o777).toBe(0o600);
});

test("credentials are masked unless that is switched off", async () => {
  const entry = {
    decision: "allow",
    argv: ["x", "--token", "abc"],
    note: "TOKEN=abc",
    data: { secret: "abc" },
  } as const;
  const { path } = await ledgerOf(0);
  expect(await new Ledger({ path }).append(entry)).toMatchObject({
    argv: ["x", "--token", "***"],
    note: "TOKEN=***",
    data: { secret: "***" },
  });
  expect(await new Ledger({ path, mask: false }).append(entry)).toMatchObject(entry);
});

test("a verdict is recorded without its messages", async () => {
  const verdict = { decision: "deny", failed: ["dose"], errors: ["private"], stateHash: "s", policyHash: "p" };
  const record = await (await ledgerOf(0)).appendVerdict(verdict as unknown as Verdict, { data: { ward: 3 } });
  expect(record).toMatchObject({ event: "verdict", decision: "deny", policy_hash: "p" });
  expect(record.data).toEqual({ state_hash: "s", failed: ["dose"], host: { ward: 3 } });
});

test("what cannot be a record is refused, and later appends go on", async () => {
  const ledger = await ledgerOf(1);
  await expect(ledger.append({ decision: "allow", data: { dose: Number.NaN } })).rejects.toThrow("data.dose");
  await expect(ledger.append({ decision: "maybe" as never })).rejects.toThrow("needs a decision");
  await expect(ledger.append({ decision: "allow", note: ".".repeat(9 * 2 ** 20) })).rejects.toThrow("bytes at most");
  await ledger.append({ decision: "allow", note: ".".repeat(100_000) });
  expect((await ledger.append({ decision: "allow" })).seq).toBe(3);
  await expect(new Ledger({ path: scratch() }).append({ decision: "allow" })).rejects.toThrow(
    "cannot write to the ledger",
  );
});

describe("verify", () => {
  test.each<[string, number, (lines: string[]) => unknown[]]>([
    ["edited", 2, (lines) => lines.with(1, `${lines[1]}`.replace("allow", "deny"))],
    ["edited", 4, (lines) => lines.with(3, `${lines[3]}`.replace("é4", "é5"))],
    ["edited", 2, (lines) => lines.with(1, reseal(`${lines[1]}`.replace("allow", "deny")))],
    ["edited", 1, (lines) => lines.with(0, reseal(`${lines[0]}`.replace('"prev_hash":"0', '"prev_hash":"1')))],
    ["edited", 3, (lines) => lines.with(2, "{")],
    ["removed", 1, (lines) => lines.slice(1)],
    ["removed", 2, (lines) => lines.toSpliced(1, 1)],
    ["reordered", 2, ([a, b, c, d]) => [a, c, d, b]],
    ["inserted", 2, ([a, b, c]) => [a, b, b, c]],
  ])("names what was %s: record %i", async (kind, record, change) => {
    const ledger = await ledgerOf(4);
    rewrite(ledger, change);
    expect(await ledger.verify()).toMatchObject({ ok: false, problem: { kind, record } });
  });

  test("finds a cut tail from an earlier head", async () => {
    const ledger = await ledgerOf(3);
    const { head } = await ledger.verify();
    await ledger.append({ decision: "deny" });
    expect((await ledger.verify({ head })).ok).toBe(true);
    rewrite(ledger, (lines) => lines.slice(0, 2));
    expect(await ledger.verify({ head })).toMatchObject({ ok: false, problem: { kind: "cut", record: 3 } });
  });

  test.each<[string, (text: string) => string]>([
    ["a BOM, CRLF and blank lines", (text) => `\ufeff${text.replaceAll("\n", "\r\n\r\n")}`],
    ["no last line break", (text) => text.trimEnd()],
  ])("a copy saved with %s verifies, and grows", async (_, resave) => {
    const ledger = await ledgerOf(2);
    writeFileSync(ledger.path, resave(readFileSync(ledger.path, "utf8")));
    await ledger.append({ decision: "allow" });
    expect(await ledger.verify()).toMatchObject({ ok: true, records: 3, torn: [] });
  });
});

test("an append waits for the lock", async () => {
  const ledger = await ledgerOf(1);
  const holder = openSync(ledger.path, "a");
  await waitForLock(holder);
  const appended = ledger.append({ decision: "allow" });
  expect(await recordsOf(ledger)).toHaveLength(1);
  closeSync(holder);
  expect((await appended).seq).toBe(2);
});

test("a torn last line is reported, and kept in the next record", async () => {
  const ledger = await ledgerOf(2);
  appendFileSync(ledger.path, '{"version":1,"se');
  expect(await ledger.verify()).toMatchObject({ ok: true, records: 2, torn: [3] });
  expect(await ledger.append({ decision: "deny" })).toMatchObject({ seq: 3, torn_tail: '{"version":1,"se' });
  expect(await ledger.verify()).toMatchObject({ ok: true, records: 3, torn: [3] });
});

test.each([
  ["CR", "\r", /line 1 is not a record: its line ends were changed to CR alone/],
  ["nothing", "", /line 1 is not a record$/],
  ["a byte that is not UTF-8", "\x85", /line 1 is not a record$/],
])("records with %s between them are no torn write, so they do not verify and are not cut off", async (_, end, why) => {
  const ledger = await ledgerOf(3);
  const changed = readFileSync(ledger.path, "latin1").replaceAll("\n", end);
  writeFileSync(ledger.path, changed, "latin1");
  expect(await ledger.verify()).toMatchObject({
    ok: false,
    torn: [],
    problem: { message: expect.stringMatching(why) },
  });
  await ledger.append({ decision: "deny" });
  expect(readFileSync(ledger.path, "latin1").split("\n")[0]).toBe(changed);
  expect((await ledger.verify()).ok).toBe(false);
});

test("a line that is not a record is kept and reported, and does not stop appends", async () => {
  const ledger = await ledgerOf(1);
  appendFileSync(ledger.path, "a stray line\n");
  expect((await ledger.append({ decision: "allow" })).seq).toBe(2);
  expect((await ledger.verify()).problem?.message).toContain("line 2 is not a record");
});

test("a newer format is neither extended nor misread", async () => {
  const ledger = await ledgerOf(1);
  rewrite(ledger, ([line]) => [line?.replace('"version":1', '"version":2')]);
  await expect(ledger.append({ decision: "allow" })).rejects.toThrow("version 2");
  await expect(ledger.verify()).rejects.toThrow("upgrade");
});

test("the version 1 sample opens, verifies and grows", async () => {
  const ledger = new Ledger({ path: join(scratch(), "ledger.ndjson") });
  copyFileSync(join(FIXTURES, "ledger-v1.ndjson"), ledger.path);
  expect((await recordsOf(ledger)).map(({ event }) => event)).toEqual(["decision", "outcome", "verdict"]);
  await ledger.append({ decision: "allow" });
  expect(await ledger.verify()).toMatchObject({ ok: true, records: 4 });
});

describe("across processes", () => {
  const appender = join(scratch(), "appender.mjs");
  const define = { "import.meta.url": JSON.stringify(join(ROOT, "package.json")) };
  buildSync({
    entryPoints: [join(FIXTURES, "appender.ts")],
    outfile: appender,
    bundle: true,
    platform: "node",
    format: "esm",
    define,
  });

  test("eight writers, three of them killed, lose no acknowledged record", async () => {
    const ledger = await ledgerOf(0);
    const outputs = await Promise.all(
      Array.from({ length: 8 }, async (_, writer) => {
        const child = spawn(process.execPath, [appender, ledger.path, `w${writer}`, "1000"]);
        let output = "";
        child.stdout.on("data", (chunk) => {
          output += chunk;
          if (writer < 3 && output.length > 1000 * (writer + 1)) child.kill("SIGKILL");
        });
        await once(child, "close");
        return output.trimEnd().split("\n");
      }),
    );
    const notes = new Set((await recordsOf(ledger)).map(({ note }) => note));
    expect(outputs.slice(3).map((output) => output.length)).toEqual([1000, 1000, 1000, 1000, 1000]);
    expect(outputs.flat().filter((note) => !notes.has(note))).toEqual([]);
    expect(await ledger.verify()).toMatchObject({ ok: true, records: notes.size });
  });

  test("a write that runs out of room is reported and taken back", async () => {
    const ledger = await ledgerOf(0);
    const limited = ["-c", 'ulimit -f 2; exec "$@"', "bash", process.execPath, appender, ledger.path, "w", "9", "400"];
    const { stdout, stderr } = spawnSync("bash", limited, { encoding: "utf8" });
    expect(stderr).toContain("file too large");
    await ledger.append({ decision: "allow" });
    expect(await ledger.verify()).toMatchObject({ ok: true, records: stdout.split("\n").length, torn: [] });
  });
});
