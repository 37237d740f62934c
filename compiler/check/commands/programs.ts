import type * as Syntax from "../../../grammar/syntax.ts";
import type { Effect, Style } from "../../../runtime/command/tables.ts";
import type { Kind } from "../../../runtime/json.ts";
import {
  conditionalDeclaration,
  invalidOptionNames,
  invalidProgramName,
  unknownChoice,
} from "../../diagnostics/commands.ts";
import type { EffectClause, ProgramFacts } from "../../ir/commands.ts";
import type { Expr } from "../../ir/expression.ts";
import { constantValue } from "../constants.ts";
import { checkCondition, checkKind } from "../expressions.ts";
import type { Scope } from "../scope.ts";
import { checkPatterns } from "./patterns.ts";

const TEXTS: readonly Kind[] = ["string", "list"];
const TRUTH: readonly Kind[] = ["bool"];

/** The clauses that are worked out for each command, with the kinds of value that they take. */
const EFFECTS: Readonly<Record<Effect, readonly Kind[]>> = {
  reads: TEXTS,
  writes: TEXTS,
  deletes: TEXTS,
  alters: TEXTS,
  sends: TEXTS,
  executes: TEXTS,
  enters: TEXTS,
  code: TEXTS,
  sql: TEXTS,
  runs: TEXTS,
  script: TEXTS,
  evaluates: TEXTS,
  fetches: TEXTS,
  links: TEXTS,
  sources: TEXTS,
  tasks: TEXTS,
  powershell: TEXTS,
  batch: TEXTS,
  parameters: TEXTS,
  substitutes: TEXTS,
  prints: TEXTS,
  lists: TEXTS,
  recursive: TRUTH,
  remote: TRUTH,
  rehearsal: TRUTH,
  forwards: TRUTH,
};
/** The clauses that say how arguments are read, and so cannot depend on them. */
const DECLARATIONS = ["takes", "flag", "alias", "style"];
export const CLAUSE_WORDS: readonly string[] = [...DECLARATIONS, ...Object.keys(EFFECTS)];
const STYLES = ["words", "shell", "tar", "find", "cmdlet", "ordered"] as const satisfies readonly (Style | "ordered")[];

const isEffect = (word: string): word is Effect => Object.hasOwn(EFFECTS, word);

function checkEffect(effect: Effect, { args, when }: Syntax.ProgramClause, outer: Scope): EffectClause[] {
  const condition = when && checkCondition(when, outer);
  const scope = outer.assuming(condition?.ifTrue);
  const values = args.map((arg) => checkKind(arg, scope, EFFECTS[effect]).expr);
  const [first] = values;
  // Several values make one list, so that `runs "git", cmd.operands` is one command.
  const isJoined = first && values.length > 1 && EFFECTS[effect] === TEXTS;
  const joined: Expr[] = isJoined
    ? [{ kind: "list", items: values.map((value) => ({ value })), span: first.span }]
    : values;
  return joined.map((value) => ({ effect, value, ...(condition && { when: condition.expr }) }));
}

/** In a wrapper, options end where the inner command starts: `runs cmd.operands.slice(1)` puts that at operand 1. */
function commandStart({ effect, value }: EffectClause): number | undefined {
  if (effect !== "runs" && effect !== "evaluates") return undefined;
  const isOperands = (expr: Expr | undefined): boolean => expr?.kind === "field" && expr.name === "operands";
  if (isOperands(value)) return 0;
  if (value.kind !== "builtin" || value.name !== "slice") return undefined;
  const [list, start] = value.args;
  return isOperands(list) && start?.kind === "literal" && typeof start.value === "number" ? start.value : undefined;
}

function checkWords(clause: Syntax.ProgramClause, scope: Scope): string[] {
  if (clause.when) scope.report(conditionalDeclaration(clause.word, clause.when.span));
  return clause.args.flatMap((arg) => {
    const words = [constantValue(arg, scope) ?? []].flat().flatMap((text) => String(text).trim().split(/\s+/));
    const namesOptions = clause.word.text === "takes" || clause.word.text === "flag";
    if (namesOptions && !words.every((word) => /^-[^|=]+(\|-[^|=]+)*$/.test(word)))
      scope.report(invalidOptionNames(arg.span));
    return words;
  });
}

export function checkProgram(node: Syntax.Program, scope: Scope): ProgramFacts {
  const names = node.names.map(({ text, span }) => {
    if (!/^\s*[^\s/]+(\s|$)/.test(text)) scope.report(invalidProgramName(span));
    return text.trim().replace(/\s+/g, " ");
  });
  const clauses: EffectClause[] = [];
  const lists = { takes: [] as string[], flags: [] as string[], aliases: [] as string[] };
  let style: Style | undefined;
  let stops: number | undefined;
  for (const clause of node.clauses) {
    const word = clause.word.text;
    if (isEffect(word)) clauses.push(...checkEffect(word, clause, scope));
    else if (word === "takes") lists.takes.push(...checkWords(clause, scope));
    else if (word === "alias") lists.aliases.push(...checkWords(clause, scope));
    else if (word === "flag") {
      // `flag "-r", "-R"` is one flag. With a `|` in it, each word is a flag of its own.
      const words = checkWords(clause, scope);
      lists.flags.push(words.join(words.some((each) => each.includes("|")) ? " " : "|"));
    } else if (word === "style") {
      for (const text of checkWords(clause, scope)) {
        const chosen = STYLES.find((each) => each === text);
        if (!chosen) scope.report(unknownChoice({ text, span: clause.span }, "a style", STYLES));
        else if (chosen === "ordered") stops = 0;
        else style = chosen;
      }
    } else scope.report(unknownChoice(clause.word, "a clause of `program`", CLAUSE_WORDS));
  }
  checkPatterns(clauses, scope);
  stops ??= clauses.map(commandStart).find((start) => start !== undefined);
  const declared = Object.entries(lists).flatMap(([key, words]) => (words.length > 0 ? [[key, words.join(" ")]] : []));
  return {
    names,
    ...Object.fromEntries(declared),
    ...(style && { style }),
    ...(stops !== undefined && { stops }),
    clauses,
  };
}
