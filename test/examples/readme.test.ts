import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { ROOT, SHIELD, scratch, standInEnv } from "../support/index.ts";

const readme = readFileSync(join(ROOT, "README.md"), "utf8");
const blocks = (language: string) =>
  [...readme.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, "gms"))].map((match) => match[1]);
const commands = blocks("sh").flatMap((block) => block.trim().split("\n"));

const run = (line: string, cwd: string) =>
  spawnSync("bash", ["-c", line], { cwd, env: standInEnv(), encoding: "utf8" });

test("the first example prints what the README shows", () => {
  const folder = scratch({ "dosing.shield": blocks("shield")[0], "main.mjs": blocks("ts")[0] });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/shieldlang"));
  expect(run("node main.mjs", folder).stdout).toBe(blocks("text")[0]);
});

test("the demo refuses an overdose, and every step ends as it should", () => {
  expect(commands[0]).toBe("npm ci && npm run demo");
  const { status, stdout } = run("npm run demo", ROOT);
  expect(stdout).toContain("Dose 5000mg exceeds patient max 1000mg");
  expect(status, stdout).toBe(0);
});

test("the commands for a new project work in order", () => {
  const folder = scratch();
  const results = commands
    .filter((line) => line.startsWith("npx shield"))
    .map((line) => run(line.replace("npx shield", `node "${SHIELD}"`), folder));
  expect(results.map(({ status, stderr }) => [status, stderr])).toEqual(Array(4).fill([0, ""]));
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
