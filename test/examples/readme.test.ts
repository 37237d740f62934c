import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { SUMMARIES } from "../../src/cli/summaries.ts";
import { ROOT, standInEnv } from "../support/index.ts";
import { walk } from "./walk.ts";

const read = (page: string) => readFileSync(join(ROOT, page), "utf8");
const [firstScreen, waysIn] = read("README.md").split(/^## /m);

test("the demo refuses an overdose, and every step ends as it should", () => {
  expect(firstScreen).toContain("npm ci && npm run demo");
  const { status, stdout } = spawnSync("npm", ["run", "demo"], { cwd: ROOT, env: standInEnv(), encoding: "utf8" });
  expect(stdout).toContain("Dose 5000mg exceeds patient max 1000mg");
  expect(status, stdout).toBe(0);
});

test("the three ways in work as typed", () => walk(waysIn));

test("the tutorial works as typed", () => walk(read("docs/tutorial.md")));

test("the manual names every command and entry point", () => {
  const manual = globSync("docs/*.md", { cwd: ROOT }).map(read).join("\n");
  const commands = Object.keys(SUMMARIES).map((name) => `shield ${name}`);
  const entries = Object.keys(manifest.exports)
    .filter((path) => path !== "./package.json")
    .map((path) => path.replace(".", "shieldlang"));
  expect([...commands, ...entries].filter((name) => !manual.includes(name))).toEqual([]);
});

test("every link between the manual's pages leads somewhere", () => {
  const anchors = (file: string) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = globSync(["*.md", "docs/*.md"], { cwd: ROOT, absolute: true }).flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(target) || (anchor && !anchors(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
