import { memoize } from "../values/memoize.ts";
import type { Arguments } from "./arguments.ts";
import { isGlob, memoizeList, Names } from "./glob.ts";
import { ByProgram, programsIn } from "./programs.ts";
import { type Fit, isUnknown, UNKNOWN } from "./unknown.ts";

interface FlagPattern {
  /** Any one of them will do. */
  readonly names: readonly string[];
  readonly value: Names | undefined;
  readonly absent?: boolean;
}

/** What a command's arguments must hold. Among the operands, `undefined` is `**`. */
export interface ArgumentPattern {
  readonly operands: readonly (Names | undefined)[];
  readonly flags: readonly FlagPattern[];
}

/** Reads a pattern such as `git push|fetch ** +* --force|--mirror !--dry-run`. */
export function parseCommandPattern(text: string): ArgumentPattern & { programs: Names } {
  const [programs = "", ...words] = text.split(" ").filter(Boolean);
  const operands: (Names | undefined)[] = [];
  const flags: FlagPattern[] = [];
  for (const word of words) {
    const [, not, names, value] = /^(!?)(-[^=]+)(?:=(.*))?$/.exec(word) ?? [];
    if (names === undefined) operands.push(word === "**" ? undefined : Names.parse(word));
    else flags.push({ names: names.split("|"), value: value ? Names.parse(value) : undefined, absent: not === "!" });
  }
  return { programs: Names.parse(programs), operands, flags };
}

/** For a list of patterns, gives those that name a program. */
export const patternsByProgram = /* @__PURE__ */ memoizeList((texts) => {
  const index = new ByProgram(texts, programsIn);
  return memoize((program) => index.find(program).map(parseCommandPattern));
});

export function fitWord(names: Names, word: string): Fit {
  if (names.has(word)) return "yes";
  return (isUnknown(word) || isGlob(word)) && names.meets(word.replaceAll(UNKNOWN, "*")) ? "maybe" : "no";
}

export const either = (a: Fit, b: Fit): Fit => (a === "yes" || b === "no" ? a : b);

/** How many operands may be passed over as values of options that are not declared. */
const MAX_SKIPPED = 32;

function fitOperands(pattern: ArgumentPattern, args: Arguments, at: number, index: number): Fit {
  if (at === pattern.operands.length) return "yes";
  const names = pattern.operands[at];
  const isAfterGap = at > 0 && !pattern.operands[at - 1];
  let fit: Fit = "no";
  for (let next = index; next < args.operands.length && fit !== "yes"; next++) {
    if (!names) {
      fit = either(fit, fitOperands(pattern, args, at + 1, next));
      continue;
    }
    const word = args.operands[next] as string;
    // An unquoted variable can stand for several words, so nothing after it has a known place.
    if (word === UNKNOWN && !names.has(word)) return "maybe";
    const subcommand = args.subcommands[next];
    const here =
      subcommand === undefined ? fitWord(names, word) : names.has(subcommand) || names.has(word) ? "yes" : "no";
    const rest = here === "no" ? here : fitOperands(pattern, args, at + 1, next + 1);
    fit = either(fit, here === "yes" || rest === "no" ? rest : "maybe");
    if (next < args.subcommands.length || !args.possibleValues?.has(next) || isAfterGap) break;
    if (next > MAX_SKIPPED) return either(fit, "maybe");
  }
  return fit;
}

function fitFlag({ names, value }: FlagPattern, args: Arguments): Fit {
  if (!value) return args.flag(names);
  let fit: Fit = args.unsure ? "maybe" : "no";
  for (const given of args.values(names)) fit = either(fit, fitWord(value, given));
  return fit;
}

/** Operands are matched in order from the first, and flags anywhere. */
export function fitArguments(pattern: ArgumentPattern, args: Arguments): Fit {
  let fit = fitOperands(pattern, args, 0, 0);
  for (const flag of pattern.flags) {
    if (fit === "no") break;
    const given = fitFlag(flag, args);
    if (flag.absent) fit = given === "yes" ? "no" : fit;
    else if (given !== "yes") fit = given;
  }
  return fit;
}
