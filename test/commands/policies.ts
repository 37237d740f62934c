import { expect, test } from "vitest";
import type { CommandPolicy, DecideOptions, Subject } from "../../runtime/index.ts";
import { compile } from "../../src/index.ts";
import { HERE } from "./labelled.ts";

export const policyOf = (body: string, head = ""): CommandPolicy =>
  compile<{ team: CommandPolicy }>(`${head}\ncommands team { ${body} }`).team;

export const extending = (body: string): CommandPolicy =>
  compile<{ team: CommandPolicy }>(
    `import { standard } from "shieldlang/rulesets/commands.shield"\ncommands team extends standard { ${body} }`,
  ).team;

export function decides(
  policy: CommandPolicy,
  expected: Readonly<Record<string, readonly Subject[]>>,
  options: DecideOptions = {},
): void {
  const cases = Object.entries(expected).flatMap(([decision, lines]) => lines.map((line) => [line, decision] as const));
  test.each(cases)("%j: %s", (line, decision) => {
    expect(policy.decide(line, { ...HERE, ...options }).decision).toBe(decision);
  });
}
