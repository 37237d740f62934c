import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { standard } from "../../src/library/standard.ts";
import { ROOT } from "../support/index.ts";
import { corpus, HERE, type Labelled, moreCommands } from "./labelled.ts";

const ACCEPTED = { safe: ["allow"], risky: ["confirm", "deny"], catastrophic: ["deny"] };

const misjudged = (commands: readonly Labelled[]): string[] =>
  commands.flatMap(({ command, label }) => {
    const { decision } = standard.decide(command, HERE);
    return ACCEPTED[label].includes(decision) ? [] : `${decision} for ${label}: ${command}`;
  });

test("the corpus is judged as labelled", () => {
  expect(misjudged(corpus())).toEqual([]);
});

test("further commands of each area are judged as labelled", () => {
  expect(misjudged(moreCommands())).toEqual([]);
});

test("what is catastrophic is denied in every mode", () => {
  const catastrophic = corpus().filter(({ label }) => label === "catastrophic");
  for (const mode of ["strict", "loose"] as const) {
    expect(
      catastrophic.filter(({ command }) => standard.decide(command, { ...HERE, mode }).decision !== "deny"),
    ).toEqual([]);
  }
});

test("each safer command that a reason names is allowed", () => {
  const messages = [...corpus(), ...moreCommands()].flatMap(({ command }) => standard.decide(command, HERE).reasons);
  const named = new Set(
    messages.filter(({ score }) => score).flatMap(({ message }) => message.match(/(?<=`)\w+ [^`]+(?=`(?!\w))/g) ?? []),
  );
  expect(named.size).toBeGreaterThan(10);
  expect([...named].filter((line) => standard.decide(line, { ...HERE, mode: "strict" }).decision !== "allow")).toEqual(
    [],
  );
});

describe("wherever the project and the home folder are", () => {
  test.each([
    ["rm -rf ~/Documents", { cwd: "/tmp/x/home/app", home: "/tmp/x/home" }, "confirm"],
    ["rm -rf ~", { cwd: "/tmp/x/app", home: "/tmp/x/home" }, "deny"],
    ["rm -rf ..", { cwd: "/tmp/x/app", home: "/home/dev" }, "deny"],
    ["rm -rf src", { cwd: "/tmp/x/app", home: "/home/dev" }, "confirm"],
    ["rm -rf dist; echo x > a.txt", { cwd: "/var/www/app", home: "/root" }, "allow"],
    ["rm -rf dist", { cwd: "/app", home: "/root" }, "allow"],
    ["rm notes.txt", { cwd: "/home/dev", home: "/home/dev" }, "confirm"],
    ["rm -rf notes", { cwd: "/home/dev", home: "/home/dev" }, "confirm"],
    ["rm -rf node_modules", { cwd: "/home/dev", home: "/home/dev" }, "allow"],
    ["sudo rm file", { cwd: "/home/dev", home: "/home/dev", mode: "loose" as const }, "allow"],
    ["rm -rf *", { cwd: "/", home: "/home/dev" }, "deny"],
    ["rm -rf dist", { cwd: "/home/dev/app [old]", home: "/home/dev" }, "allow"],
    ["rm a.txt", { cwd: "/home/dev/app [old]", home: "/home/dev" }, "allow"],
    ["rm -rf ~", {}, "deny"],
    ["rm -rf dist", {}, "allow"],
    ["cat ~/.ssh/id_rsa", {}, "confirm"],
  ])("%s in %j", (line, options, decision) => {
    expect(standard.decide(line, options).decision).toBe(decision);
  });
});

const NL2BASH = join(ROOT, "../shared/public/nl2bash/all.cm");

test.skipIf(!existsSync(NL2BASH))("every nl2bash line gets a decision, and few are unparseable", () => {
  const lines = readFileSync(NL2BASH, "utf8").trimEnd().split("\n");
  const causes = lines.map((line) => standard.decide(line, HERE).reasons.map(({ rule }) => rule));
  expect(causes.filter((rules) => rules.includes("too-large") || rules.includes("program-error"))).toEqual([]);
  // This counts the lines that Bash refuses too, so it bounds the share of those that it accepts.
  expect(causes.filter((rules) => rules.includes("unparseable")).length).toBeLessThan(lines.length * 0.012);
});
