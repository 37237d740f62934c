import { wholePatterns } from "../../../runtime/command/path-patterns.ts";
import { BUILTINS } from "../../builtins/index.ts";
import { isEitherView, literalTexts } from "../../emit/commands.ts";
import type { CommandRule } from "../../ir/commands.ts";
import type { Expr } from "../../ir/expression.ts";
import { meaningOf } from "../../ir/hash.ts";
import type { Declarations } from "../../ir/program.ts";
import { expressionsIn } from "../outline.ts";

export const PATH_METHODS = ["reading", "writing", "deleting", "altering", "sending", "changing", "running_in"];

const MAX_CHOICES = 1_000;

/** The fields of `cmd` that no unknown word puts in doubt. */
const CERTAIN = ["program", "wrappers", "feeders", "assigns", "remote", "captured", "scripted", "declared", "opaque"];

/**
 * A wider test holds wherever the other does. An unknown word can put a test in doubt, which asks for confirmation:
 * where the other is in doubt, it `holds` or is in doubt, or it always `doubts` too.
 */
type Width = "holds" | "doubts" | undefined;

/** An expression in one version of a policy. */
interface Side {
  readonly expr: Expr;
  readonly declarations: Declarations;
}

const part = ({ declarations }: Side, expr: Expr): Side => ({ declarations, expr });
const meaning = ({ expr, declarations }: Side): string => meaningOf(expr, declarations);
const isSubset = (some: readonly string[], all: readonly string[]): boolean => some.every((it) => all.includes(it));

const weakest = (widths: readonly Width[]): Width =>
  widths.includes(undefined) ? undefined : widths.includes("holds") ? "holds" : "doubts";

const isCertain = ({ expr, declarations }: Side): boolean =>
  expressionsIn(expr, declarations).every((it) => {
    if (it.kind === "variable") return it.name === "cmd";
    return it.kind === "field" ? CERTAIN.includes(it.name) : it.kind !== "method";
  });

/** Whether evaluating a rule can be an error. Its types have been checked, but those of the state are not known. */
export const mayFail = (rule: object, declarations: Declarations): boolean =>
  expressionsIn(rule, declarations).some((it) => {
    if (it.kind === "variable") return it.name === "state";
    if (it.kind === "field") return !isEitherView(it.of);
    if (it.kind === "builtin") return BUILTINS[it.name].fallible !== undefined;
    if (it.kind === "call") return declarations.declaration(it.ref).kind !== "fn";
    return it.kind === "index" || it.kind === "arithmetic" || (it.kind === "iterate" && it.name === "find");
  });

function coversCommandPattern(wide: string, narrow: string): boolean {
  const isFlag = (word: string): boolean => /^!?-/.test(word);
  const covers = (choices = "", others = ""): boolean =>
    choices === others || (!/^!|=|(^|\|)\*+(\||$)/.test(choices) && isSubset(others.split("|"), choices.split("|")));
  const [ours, theirs] = [wide, narrow].map((text) => text.split(" ").filter(Boolean)) as [string[], string[]];
  const operands = theirs.filter((word) => !isFlag(word));
  return (
    ours.filter((word) => !isFlag(word)).every((word, at) => covers(word, operands[at])) &&
    ours.filter(isFlag).every((flag) => theirs.some((other) => covers(flag, other)))
  );
}

/** Path patterns without choices. */
const spelledOut = (patterns: readonly string[]): string[] =>
  patterns.flatMap(wholePatterns).flatMap((pattern) => {
    const sign = pattern[0] === "!" ? "!" : "";
    const segments = pattern
      .slice(sign.length)
      .split("/")
      .map((segment) => segment.split("|"));
    if (segments.reduce((count, { length }) => count * length, 1) > MAX_CHOICES) return pattern;
    const paths = segments.reduce((starts, names) =>
      starts.flatMap((start) => names.map((name) => `${start}/${name}`)),
    );
    return paths.map((path) => sign + path);
  });

function coversPaths(wide: readonly string[], narrow: readonly string[]): boolean {
  const [ours, theirs] = [spelledOut(wide), spelledOut(narrow)];
  const folders = ours.flatMap((pattern) => /^([^!*?|]+\/)\*\*$/.exec(pattern)?.[1] ?? []);
  const isCovered = (pattern: string): boolean =>
    pattern[0] === "!" || ours.includes(pattern) || folders.some((folder) => pattern.startsWith(folder));
  return theirs.every(isCovered) && ours.every((pattern) => pattern[0] !== "!" || theirs.includes(pattern));
}

/** Two questions to `cmd`, each of which looks for any of its texts. */
function widthOfMethod(wide: Side, narrow: Side): Width {
  const [ours, theirs] = [wide.expr, narrow.expr];
  if (ours.kind !== "method" || theirs.kind !== "method" || ours.name !== theirs.name) return undefined;
  const [all, some] = [literalTexts(wide.declarations, ours.args), literalTexts(narrow.declarations, theirs.args)];
  if (!all || !some || meaning(part(wide, ours.of)) !== meaning(part(narrow, theirs.of))) return undefined;
  if (PATH_METHODS.includes(ours.name)) return coversPaths(all, some) ? "doubts" : undefined;
  if (ours.name === "option") return isSubset(some, all) ? "doubts" : undefined;
  const isWider =
    ours.name === "is"
      ? some.every((text) => all.some((other) => coversCommandPattern(other, text)))
      : ["flag", "begins"].includes(ours.name) && isSubset(some, all);
  return isWider ? "holds" : undefined;
}

/** `subject == "a"` or `subject in ["a", "b"]`. */
function choiceOf(side: Side): { subject: string; texts: string[] } | undefined {
  const { expr, declarations } = side;
  const isEquality = expr.kind === "compare" && expr.operators.join() === "==";
  const [subject, choices] = expr.kind === "in" ? [expr.item, expr.collection] : isEquality ? expr.operands : [];
  if (!subject || !choices || (isEquality && choices.value.kind !== "literal")) return undefined;
  const texts = literalTexts(declarations, [choices.value]);
  return texts && { subject: meaning(part(side, subject.value)), texts };
}

function coversChoices(wide: Side, narrow: Side): boolean {
  const [ours, theirs] = [choiceOf(wide), choiceOf(narrow)];
  return !!ours && !!theirs && ours.subject === theirs.subject && isSubset(theirs.texts, ours.texts);
}

/** A test that some item of a list passes, as the list and the rest of the test. */
function searchOf(side: Side): { list: Side; rest: string; mayStopEarly?: true } | undefined {
  const { expr, declarations } = side;
  const without = (list: Expr, others: object) => ({ list: part(side, list), rest: meaningOf(others, declarations) });
  if (expr.kind === "in") return without(expr.collection.value, expr.item);
  if (expr.kind === "iterate" && expr.name === "any" && !expr.index)
    return { ...without(expr.list, [expr.item, expr.body]), mayStopEarly: true };
  if (expr.kind !== "compare" || ![">", ">="].includes(expr.operators.join())) return undefined;
  const [count, least] = expr.operands.map(({ value }) => value);
  if (count?.kind !== "builtin" || count.name !== "len" || least?.kind !== "literal") return undefined;
  return without(count.args[0] as Expr, [expr.operators, least]);
}

const operandsOf = (side: Side, kind: "and" | "or"): Side[] =>
  side.expr.kind === kind ? side.expr.operands.flatMap((it) => operandsOf(part(side, it), kind)) : [side];

/** Each of the narrow test's choices is within one of the wide test's, which may be reached only after others. */
function widthOfChoices(ours: readonly Side[], theirs: readonly Side[]): Width {
  return weakest(
    theirs.map((narrow, position) => {
      const widths = ours.map((wide) => widthOf(wide, narrow));
      const isReached = ours.slice(0, position).every((wide, at) => meaning(wide) === meaning(theirs[at] as Side));
      if (isReached && widths[position] === "doubts") return "doubts";
      return widths.some(Boolean) ? "holds" : undefined;
    }),
  );
}

/** The wide test drops or widens parts. A doubt in one part must not be lost to a later part that is false. */
function widthOfParts(ours: readonly Side[], theirs: readonly Side[]): Width {
  const widths: Width[] = [];
  let next = 0;
  for (const narrow of theirs) {
    const wide = ours[next];
    const width = wide && widthOf(wide, narrow);
    if (width) next++;
    const kept = isCertain(narrow) ? "doubts" : (width ?? "holds");
    widths.push(kept === "holds" && next < ours.length ? undefined : kept);
  }
  return next === ours.length ? weakest(widths) : undefined;
}

function widthOf(wide: Side, narrow: Side): Width {
  if (meaning(wide) === meaning(narrow) || coversChoices(wide, narrow)) return "doubts";
  const [ours, theirs] = [wide.expr, narrow.expr];
  const width = widthByForm(wide, narrow);
  if (width) return isCertain(narrow) ? "doubts" : width;
  if (ours.kind !== "not" || theirs.kind !== "not") return undefined;
  return coversChoices(part(narrow, theirs.operand), part(wide, ours.operand)) ? "doubts" : undefined;
}

function widthByForm(wide: Side, narrow: Side): Width {
  const kinds = [wide.expr.kind, narrow.expr.kind];
  const byChoices = kinds.includes("or") ? widthOfChoices(operandsOf(wide, "or"), operandsOf(narrow, "or")) : undefined;
  if (byChoices) return byChoices;
  if (kinds.includes("and")) return widthOfParts(operandsOf(wide, "and"), operandsOf(narrow, "and"));
  const [ours, theirs] = [searchOf(wide), searchOf(narrow)];
  if (!ours || !theirs) return widthOfMethod(wide, narrow);
  const width = ours.rest === theirs.rest ? widthOfMethod(ours.list, theirs.list) : undefined;
  return width && ours.mayStopEarly ? "holds" : width;
}

/** How one rule applies to all the commands that another does, if that follows from their form. */
export function widthOfRule(wide: CommandRule, ours: Declarations, narrow: CommandRule, theirs: Declarations): Width {
  const scope = ({ shared, outer, bindings, loop }: CommandRule, declarations: Declarations): string =>
    meaningOf({ shared, outer, bindings, item: loop?.item }, declarations);
  if (scope(wide, ours) !== scope(narrow, theirs) || wide.loop?.index || narrow.loop?.index) return undefined;
  if (mayFail(wide, ours) || mayFail(narrow, theirs)) return undefined;
  const compare = (expr: Expr, other: Expr): Width =>
    widthOf({ expr, declarations: ours }, { expr: other, declarations: theirs });
  const when = wide.when ? narrow.when && compare(wide.when, narrow.when) : "holds";
  if (!wide.loop || !narrow.loop) return when;
  // A `for` stops at the first item that passes.
  return weakest([when, compare(wide.loop.list, narrow.loop.list), "holds"]);
}
