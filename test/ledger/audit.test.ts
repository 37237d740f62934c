import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Ledger } from "../../src/enforce/ledger/ledger.ts";
import { scratch, shield } from "../support/index.ts";

const SAMPLE = join(import.meta.dirname, "fixtures/ledger-v1.ndjson");
const lines = readFileSync(SAMPLE, "utf8").trimEnd().split("\n");

test("lists a ledger", () => {
  expect(shield(["audit", SAMPLE]).stdout).toMatch(
    /^ +1 +\S+Z +confirm +\/home\/dev\/project +git push .*# confirmed\n/,
  );
  expect(shield(["audit"])).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("nothing has been recorded"),
  });
  expect(shield(["audit", "absent.ndjson"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no such file"),
  });
});

test.each([
  ["--decision deny", [3]],
  ["--event outcome", [2]],
  ["--grep push --last 1", [2]],
  ["--cwd /home/dev --since 2020-01-01T00:00", [1, 2, 3]],
  ["--cwd /home/de", []],
  ["--until 36500d", []],
])("filters with %s", (filters, kept) => {
  const { stdout } = shield(["audit", SAMPLE, "--json", ...filters.split(" ")]);
  expect(stdout).toBe(kept.map((seq) => `${lines[seq - 1]}\n`).join(""));
});

test("verify prints the head, and names a break", () => {
  const head = JSON.parse(lines[2] as string).hash;
  const cwd = scratch({ cut: `${lines[0]}\n`, gap: `${lines[0]}\n${lines[2]}\n` });
  expect(shield(["audit", "verify", SAMPLE])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`head: ${head}`),
  });
  expect(shield(["audit", "verify", "gap"], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("record 2 was removed"),
  });
  expect(JSON.parse(shield(["audit", "verify", "cut", "--head", head, "--json"], { cwd }).stdout).problem.kind).toBe(
    "cut",
  );
});

test("rotating starts a new file, from which every earlier head can still be checked", async () => {
  const cwd = scratch({ "log.ndjson": `${lines.join("\n")}\n` });
  const [first, , head] = lines.map((line) => JSON.parse(line).hash);
  const audit = (...args: string[]) => shield(["audit", ...args], { cwd });
  const moved = JSON.parse(audit("rotate", "log.ndjson", "--json").stdout);
  expect(moved).toMatchObject({ records: 3, head });
  expect(readFileSync(moved.file, "utf8")).toBe(`${lines.join("\n")}\n`);
  expect(audit("rotate", "log.ndjson", "--to", moved.file).stderr).toContain("already exists");
  expect(audit("rotate", "log.ndjson", "--to", "second").status).toBe(0);

  const ledger = new Ledger({ path: join(cwd, "log.ndjson") });
  await ledger.append({ decision: "allow" });
  const holds = async (known: string) => (await ledger.verify({ head: known })).ok;
  expect([await holds(first), await holds(head), await holds("1".repeat(64))]).toEqual([true, true, false]);
  writeFileSync(moved.file, `${lines[0]}\n`);
  expect(await holds(first)).toBe(false);
});

test("no record is lost to a rotation that comes between appends", async () => {
  const path = join(scratch({ log: "" }), "log");
  const append = () => new Ledger({ path }).append({ decision: "allow" });
  const [, moved] = await Promise.all([append(), new Ledger({ path }).rotate(), append(), append()]);
  const reports = await Promise.all([path, moved.file].map((file) => new Ledger({ path: file }).verify()));
  expect(reports.map(({ ok }) => ok)).toEqual([true, true]);
  expect(reports.reduce((sum, { records }) => sum + records, 0)).toBe(4);
});

test.each([
  ["NULs", "\0".repeat(17e6), true],
  ["a line of NULs", `${"\0".repeat(17e6)}\n`, false],
  ["blank lines", "\n".repeat(1e6), true],
])("a long tail of %s stops no append", async (_, tail, ok) => {
  const ledger = new Ledger({ path: join(scratch({ log: `${lines.join("\n")}\n${tail}` }), "log") });
  expect(await ledger.append({ decision: "allow" })).toMatchObject({ seq: 4 });
  expect((await ledger.verify()).ok).toBe(ok);
});
