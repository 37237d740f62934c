import { expect, test } from "vitest";
import { isNoMilder } from "../../compiler/analyze/commands/proof.ts";
import { Lines } from "../../compiler/analyze/inputs/lines.ts";
import { Judge, tryInput } from "../../src/author/diff/judge.ts";
import { compile } from "../../src/library/compile.ts";
import { diffTexts, policyFile } from "./support.ts";

const noSolver = { solve: () => Promise.reject(new Error("A command policy needs no solver")) };

const team = (body: string): string => `commands team { ${body} }`;
const standard = (body: string): string =>
  `import { standard } from "shieldlang/rulesets/commands.shield"\ncommands team extends standard { ${body} }`;

const when = (condition: string, outcome = "risk 60 cloud"): string => `rule a { when ${condition} ${outcome} "x" }`;
const deleting = (patterns: string): string => `rule a { for path in cmd.deleting(${patterns}) deny "{path}" }`;
const judge = (text: string) =>
  new Judge(policyFile(text).program, "team", {}) as Judge & Parameters<typeof isNoMilder>[0];

const HELM = 'cmd.program == "helm"';
const PROD = '"prod" in cmd.option("-n")';

const STRICTER = [
  [team('deny "git push --force"'), team('deny "git push"')],
  [team('default confirm allow "tool"'), team('default confirm allow "tool test"')],
  [team(when(HELM)), team(when('cmd.program in ["helm", "flux"]'))],
  [team(when(`${HELM} and ${PROD}`)), team(when(`${HELM} and (${PROD} or "live" in cmd.option("-n"))`))],
  [team(when(`${HELM} and ${PROD}`)), team(when(`${HELM} and "prod" in cmd.option("-n", "--stage")`))],
  [team(when(`${HELM} and not cmd.flag("--dry-run")`)), team(when(HELM))],
  [team(when('cmd.is("helm delete --purge")')), team(when('cmd.is("helm delete|rollback")'))],
  [team(when(HELM)), team(when(HELM, "deny"))],
  [team(deleting('"./db/*.sql"')), team(deleting('"./db/**"'))],
  [team(deleting('"./db/**", "!./db/tmp/**"')), team(deleting('"./db/**"'))],
  [standard(`allow "ls" ${when(HELM)}`), standard(`allow "ls" ${when(HELM, "risk 90 cloud")}`)],
  [standard('allow "git branch -D"'), standard("")],
  [standard("disable force_push"), standard("")],
] as const;

test.each(STRICTER)("%s → %s is stricter, and no made-up line says otherwise", async (before, after) => {
  expect(await diffTexts(noSolver, before, after)).toMatchObject([{ relation: "stricter" }]);
  const [old, current] = [judge(before), judge(after)];
  const lines = new Lines(old, current);
  const flips = Array.from({ length: 100 }, () => lines.next()).flatMap((line) =>
    [line, `${line} $X`, `${line} > ~/.bashrc`].flatMap((proposal) => tryInput(old, current, { proposal }) ?? []),
  );
  expect(flips.filter(({ direction }) => direction === "looser")).toEqual([]);
});

const SILENT = 'rule b { when cmd.program == "helm" and not cmd.flagged risk 60 cloud "x" }';
const SUDO = "program sudo { runs cmd.operands } default confirm";

test.each([
  [SILENT, `${when(HELM, "risk 10 cloud")} ${SILENT}`, "helm"],
  [when(`${PROD} and cmd.remote`), when("cmd.remote"), "helm -n $X"],
  [when('cmd.is("helm delete")', "risk 10 cloud"), when('cmd.is("helm")', "risk 10 cloud"), "helm $X"],
  [when(HELM, "deny"), when(`state.frozen or ${HELM}`, "deny"), "helm"],
  ["rule a { when state.open allow }", "", "ls"],
  [`${SUDO} allow "sudo"`, `${SUDO} allow "sudo apt"`, "sudo apt"],
  [deleting('"./db/**"'), deleting('"./**", "!./db/tmp/**"'), "rm db/tmp/a"],
])("%s → %s looks stricter, but lets `%s` through", (before, after, proposal) => {
  const [old, current] = [judge(team(before)), judge(team(after))];
  expect(tryInput(old, current, { proposal })).toMatchObject([{ direction: "looser" }]);
  expect(isNoMilder(old, current)).toBe(false);
});

test("a rule's exception for a program does not cover what is redirected beside it", () => {
  const rule = 'rule a { for path in cmd.writing("/etc/**") when cmd.program != "touch" deny "x" }';
  const policy = compile(team(rule)).team;
  const decide = (line: string) => (policy?.kind === "commands" ? policy.decide(line) : undefined);
  expect(decide("touch a > /etc/hosts")?.decision).toBe("deny");
  expect(decide("echo a > /etc/hosts")?.reasons).toHaveLength(1);
});
