import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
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
