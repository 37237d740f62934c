import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_LINE } from "../../runtime/command/limits.ts";
import { standard } from "../../src/library/standard.ts";
import { corpus, HERE, moreCommands } from "./labelled.ts";

const rulesFor = (line: string): string[] => standard.decide(line, HERE).reasons.map(({ rule }) => rule);

test("a line may be as long as the limit, and no longer", () => {
  expect(rulesFor("echo ".padEnd(MAX_LINE, "a"))).toEqual([]);
  expect(rulesFor("echo ".padEnd(MAX_LINE + 1, "a"))).toEqual(["too-large"]);
});

test("wrappers are opened to a great depth", () => {
  expect(standard.decide(`${"nice ".repeat(90)}rm -rf /`).decision).toBe("deny");
});

const EXCESSIVE = {
  wrappers: `${"nice ".repeat(5000)}ls`,
  substitutions: `${"echo $(".repeat(5000)}ls${")".repeat(5000)}`,
  subshells: `${"( ".repeat(5000)}ls${" )".repeat(5000)}`,
  commands: "ls;".repeat(20_000),
  braces: `echo ${"{a,b}".repeat(60)}`,
  words: `rm ${"a ".repeat(20_000)}`,
  "tokens of code": `python -c "${"a=".repeat(20_000)}"`,
  "scripts in one command": `ruby -e '${"`a`;".repeat(4000)}'`,
  doubling: `x=aaaa; ${"x=$x$x; ".repeat(60)}`,
  loops: `${"for i in 1 2 3 4; do ".repeat(30)}ls${"; done".repeat(30)}`,
  functions: `f0() { ls; }; ${Array.from({ length: 40 }, (_, n) => `f${n + 1}() { f${n}; f${n}; }; `).join("")}f40`,
};

test.each(Object.entries(EXCESSIVE))("too many %s are refused", (_, line) => {
  expect(rulesFor(line).filter((rule) => rule === "too-large" || rule === "unparseable")).not.toEqual([]);
});

test("what was found before a limit still counts", () => {
  expect(standard.decide(`rm -rf /; ${EXCESSIVE.commands}`).decision).toBe("deny");
});

test("spliced and damaged lines get a decision whose parts lie in the line", () => {
  const known = fc.constantFrom(...[...corpus(), ...moreCommands()].map(({ command }) => command));
  const cut = fc.tuple(known, fc.nat(30), fc.nat(60)).map(([text, start, length]) => text.slice(start, start + length));
  const sign = fc.constantFrom(..."'\"`$(){}[]<>|&;\\\n\0 *~#=!", "$(", "${", "<<", "((", "__proto__", "constructor ");
  const lines = fc.array(fc.oneof(known, cut, sign), { maxLength: 6 }).map((pieces) => pieces.join(""));
  for (const line of fc.sample(lines, { seed: 9, numRuns: Number(process.env.FUZZ_LINES ?? 4000) })) {
    for (const { rule, part, start, end } of standard.decide(line, HERE).reasons) {
      if (rule === "too-large" || part.length !== end - start) expect.fail(`${rule} for ${JSON.stringify(line)}`);
    }
  }
});
