import type * as Syntax from "../../../grammar/syntax.ts";
import { Arguments } from "../../../runtime/command/arguments.ts";
import { baseName } from "../../../runtime/command/paths.ts";
import { Prefix } from "../../../runtime/command/prefix.ts";
import type { Programs } from "../../../runtime/command/programs.ts";
import unbash from "../../../runtime/command/shell/unbash.lazy.ts";
import { doubtfulPattern, hiddenAllow, invalidPrefix } from "../../diagnostics/commands.ts";
import type { CommandPolicy, PrefixRule } from "../../ir/commands.ts";
import { checkMessage } from "../rules.ts";
import type { Scope } from "../scope.ts";
import { PREFIX_WORD } from "./notation.ts";
import { checkNotation } from "./patterns.ts";

const WORDING = { allow: "allows", confirm: "asks before", deny: "forbids" } as const;

/** The words of a line that is one simple command, without expansions, assignments or redirections. */
function literalWords(line: string): string[] | undefined {
  const { commands, errors } = unbash().parse(line);
  const node = commands[0]?.command;
  if (errors?.length || commands.length !== 1 || node?.type !== "Command" || !node.name) return undefined;
  if (node.prefix.length + node.redirects.length > 0 || /[$`]/.test(line.replace(/'[^']*'/g, ""))) return undefined;
  return [node.name, ...node.args].map((word) => (word.type === "Word" ? word.value : word.text));
}

export function checkPrefixes({ decision, prefixes, because }: Syntax.Prefixes, scope: Scope): PrefixRule[] {
  const given = because && checkMessage(because, scope);
  return prefixes.flatMap(({ value, span }) => {
    const words = literalWords(value);
    if (!words) {
      scope.report(invalidPrefix(span));
      return [];
    }
    for (const text of words.slice(1)) checkNotation({ text, span }, PREFIX_WORD, scope, doubtfulPattern);
    const message = given ?? [`The policy ${WORDING[decision]} \`${value}\``];
    return { kind: "prefix", name: `${decision} ${JSON.stringify(value)}`, decision, words, message, span };
  });
}

export function reportHiddenAllows(
  own: CommandPolicy["rules"],
  all: CommandPolicy["rules"],
  programs: Programs,
  scope: Scope,
): void {
  const programOf = ({ words }: PrefixRule): string => baseName(words[0] ?? "");
  const restrictions = all.filter((rule) => rule.kind === "prefix").filter(({ decision }) => decision !== "allow");
  for (const allow of own) {
    if (allow.kind !== "prefix" || allow.decision !== "allow") continue;
    const program = programs.get(programOf(allow));
    const args = new Arguments(program, allow.words.slice(1));
    const hides = (rule: PrefixRule): boolean =>
      programOf(rule) === programOf(allow) &&
      new Prefix(program, rule.words.slice(1)).fit(args, ["/project"], "/home") === "yes";
    const hider = restrictions.find(hides);
    if (hider) scope.report(hiddenAllow(allow, hider));
  }
}
