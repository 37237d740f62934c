import type * as Syntax from "../../../grammar/syntax.ts";
import { MODES } from "../../../runtime/command/levels.ts";
import { indexPrograms } from "../../../runtime/command/programs.ts";
import type { Mode } from "../../../runtime/command/types.ts";
import type { Outcome } from "../../../runtime/types.ts";
import { unknownChoice, unknownRule } from "../../diagnostics/commands.ts";
import { COMMAND_SHAPE } from "../../ir/command-type.ts";
import type { CommandPolicy, ProgramFacts } from "../../ir/commands.ts";
import type { Binding, Declared } from "../../ir/program.ts";
import { ANY } from "../../shapes.ts";
import type { Module } from "../module.ts";
import { checkLet, checkRuleNames } from "../rules.ts";
import type { Scope } from "../scope.ts";
import { checkPatterns } from "./patterns.ts";
import { checkPrefixes, reportHiddenAllows } from "./prefixes.ts";
import { checkProgram } from "./programs.ts";
import { checkCommandRule } from "./rules.ts";

/** What is known about common programs. Every policy has it, so that none is fooled by `sudo` or `git -C`. */
const KNOWN_PROGRAMS = "shieldlang/rulesets/commands/programs.shield";

const withCommand = (scope: Scope): Scope => scope.with("cmd", COMMAND_SHAPE).with("state", ANY);

function parentsOf(node: Syntax.Commands, scope: Scope): CommandPolicy[] {
  if (node.parents.length > 0) return node.parents.flatMap((name) => scope.declaration(name, "commands") ?? []);
  if (
    node.name.text === "programs" &&
    scope.module.syntax.path.replaceAll("\\", "/").endsWith("rulesets/commands/programs.shield")
  )
    return [];
  const known = scope.module.import(KNOWN_PROGRAMS, node.name.span)?.entries.get("programs")?.global?.checked();
  return known?.declaration.kind === "commands" ? [known.declaration] : [];
}

const checkedPrograms = new WeakMap<Module, readonly ProgramFacts[]>();

/** The top-level `program` blocks of a file, and of the files that it imports. */
export function topLevelPrograms(module: Module): readonly ProgramFacts[] {
  const programs = checkedPrograms.get(module) ?? [
    ...new Set(module.imports.flatMap(topLevelPrograms)),
    ...module.syntax.declarations.flatMap((node) =>
      node.kind === "program" ? checkProgram(node, withCommand(module.scope)) : [],
    ),
  ];
  checkedPrograms.set(module, programs);
  return programs;
}

function choice<Choice extends string>(
  name: Syntax.Name,
  noun: string,
  choices: readonly Choice[],
  scope: Scope,
): Choice | undefined {
  const chosen = choices.find((each) => each === name.text);
  if (!chosen) scope.report(unknownChoice(name, noun, choices));
  return chosen;
}

function inheritedRules(
  node: Syntax.Commands,
  parents: readonly CommandPolicy[],
  scope: Scope,
): CommandPolicy["rules"] {
  const rules = [...new Set(parents.flatMap((parent) => parent.rules))];
  const disabled = node.members.flatMap((member) => (member.kind === "disable" ? member.names : []));
  const names = rules.map(({ name }) => name);
  for (const name of disabled) {
    if (parents.length >= node.parents.length && !names.includes(name.text)) scope.report(unknownRule(name, names));
  }
  return rules.filter((rule) => !disabled.some(({ text }) => text === rule.name));
}

export function checkCommands(node: Syntax.Commands, declared: Declared, outer: Scope): CommandPolicy {
  const parents = parentsOf(node, outer);
  const programs = [...new Set([...parents.flatMap((parent) => parent.programs), ...topLevelPrograms(outer.module)])];
  const inherited = inheritedRules(node, parents, outer);
  const own: CommandPolicy["rules"][number][] = [];
  const bindings: Binding[] = [];
  let mode = parents.findLast((parent) => parent.mode)?.mode;
  let fallback = parents.findLast((parent) => parent.fallback)?.fallback;
  let scope = withCommand(outer);

  for (const member of node.members) {
    switch (member.kind) {
      case "prefixes":
        own.push(...checkPrefixes(member, withCommand(outer)));
        break;
      case "rule":
        own.push(checkCommandRule(member, bindings, scope));
        break;
      case "let": {
        const checked = checkLet(member, scope);
        bindings.push(checked.binding);
        scope = checked.scope;
        break;
      }
      case "program":
        programs.push(checkProgram(member, withCommand(outer)));
        break;
      case "mode":
        mode = choice(member.value, "a mode", Object.keys(MODES) as Mode[], scope);
        break;
      case "default":
        fallback = choice<Outcome>(member.value, "a decision", ["allow", "confirm", "deny"], scope);
        break;
      case "disable":
        break;
    }
  }
  checkRuleNames(
    node.members.filter((member) => member.kind === "rule"),
    scope,
  );
  const index = indexPrograms(programs);
  checkPatterns(own, scope, index);
  const rules = [...inherited, ...own];
  reportHiddenAllows(own, rules, index, scope);
  return { kind: "commands", ...declared, ...(mode && { mode }), ...(fallback && { fallback }), programs, rules };
}
