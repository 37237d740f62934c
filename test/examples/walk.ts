// Follows a page of the manual as a reader would.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT, SHIELD, scratch, standInEnv } from "../support/index.ts";

const IDENTITY = "[user]\nname = Reader\nemail = reader@example.com\n";

function patch(path: string, diff: string) {
  let text = readFileSync(path, "utf8");
  for (const [, before = "", after = ""] of diff.matchAll(/^-(.*)\n\+(.*)$/gm)) {
    expect(text).toContain(before);
    text = text.replace(before, () => after);
  }
  writeFileSync(path, text);
}

const EDITS = {
  put: writeFileSync,
  add: (path: string, text: string) => appendFileSync(path, `\n${text}`),
  change: patch,
};

/**
 * A block after "Put this in `FILE`:", "Add this to `FILE`:" or "Change this in `FILE`:" edits that file. The lines of an
 * `sh` block must succeed, and those of a `console` block must print what it shows. Links stand in for the install.
 */
export function walk(markdown: string) {
  const cwd = scratch();
  const home = scratch({ ".gitconfig": IDENTITY });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/shieldlang"));
  const run = (line: string) =>
    spawnSync("bash", ["-c", line.replaceAll("npx shield", `node "${SHIELD}"`)], {
      cwd,
      env: standInEnv(home),
      encoding: "utf8",
    });

  const blocks = [...markdown.matchAll(/(?:(put|add|change) this (?:in|to) `([^`]+)`:\n\n)?^```(\w+)\n(.*?)^```$/gims)];
  expect(blocks).not.toEqual([]);
  for (const [, verb, file = "", language, text = ""] of blocks) {
    if (verb) {
      EDITS[verb.toLowerCase()](join(cwd, file), text);
    } else if (language === "console") {
      const lines = [...text.matchAll(/^\$ (.*)$/gm)].map(([, line = ""]) => line);
      expect(lines.map((line) => `$ ${line}\n${run(line).stdout}`).join("")).toBe(text);
    } else {
      expect(language).toBe("sh");
      for (const line of text.trim().split("\n")) {
        if (line.startsWith("npm install ")) continue;
        const { status, stderr } = run(line);
        expect(status, `${line}\n${stderr}`).toBe(0);
      }
    }
  }
}
