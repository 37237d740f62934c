import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shieldInProcess as shield } from "../support/in-process.ts";
import { scratch } from "../support/index.ts";

const MESSY = "const A=1";
const TIDY = "const A = 1\n";
const read = (...path: string[]): string => readFileSync(join(...path), "utf8");

test("--check names what would change and writes nothing", async () => {
  const cwd = scratch({ "a.shield": MESSY, "b.shield": TIDY, "windows.shield": "\uFEFFconst A = 1\r\n" });
  const stdout = "a.shield\nChecked 3 files: 1 to format with `shield fmt`\n";
  expect(await shield(["fmt", "--check"], { cwd })).toEqual({ status: 1, stdout, stderr: "" });
  expect(read(cwd, "a.shield")).toBe(MESSY);
});

test("a file is rewritten through its link, with its permissions and line ends", async () => {
  const cwd = scratch({ "real/a.shield": `${MESSY}\r\n` });
  chmodSync(join(cwd, "real/a.shield"), 0o600);
  symlinkSync("real/a.shield", join(cwd, "link.shield"));
  expect((await shield(["fmt", "link.shield"], { cwd })).status).toBe(0);
  expect(read(cwd, "real/a.shield")).toBe("const A = 1\r\n");
  expect(statSync(join(cwd, "real/a.shield")).mode & 0o777).toBe(0o600);
  expect(lstatSync(join(cwd, "link.shield")).isSymbolicLink()).toBe(true);
});

test("a file that cannot be formatted is left alone, and does not stop the others", async () => {
  const cwd = scratch({ "a.shield": "const A=", "b.shield": Buffer.from([0xff, 0xfe]), "c.shield": MESSY });
  const { status, stdout, stderr } = await shield(["fmt"], { cwd });
  expect([status, stdout]).toEqual([2, "c.shield\nChecked 3 files: 1 formatted, 2 failed\n"]);
  expect(stderr).toMatch(/a\.shield:1:9[\s\S]*b\.shield is not UTF-8/);
  expect([read(cwd, "a.shield"), read(cwd, "c.shield")]).toEqual(["const A=", TIDY]);
});

test("- filters standard input", async () => {
  expect(await shield(["fmt", "-"], { input: MESSY })).toMatchObject({ status: 0, stdout: TIDY });
  expect(await shield(["fmt", "--check", "-"], { input: MESSY })).toMatchObject({ status: 1, stdout: "" });
  expect(await shield(["fmt", "-"], { input: "const" })).toMatchObject({ status: 2, stdout: "" });
});

test("the starter policy is formatted", async () => {
  const cwd = scratch();
  await shield(["init"], { cwd });
  expect(await shield(["fmt", "--check"], { cwd })).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Checked 1 file"),
  });
});
