// A path may go on to a shell or to a tool that takes globs. This is what either could make of it.

import { Fault } from "../fault.ts";
import { globMatches, withoutBrackets } from "./glob.ts";

const MAX_EXPANSIONS = 256;

/** A command's output, or a variable with an operator: the path itself can make either give `..`. */
const COMPUTED = /`|\$[('"[]|\$\{(?!\w+\})/;
const VARIABLE = /\$[\w{@*]|%[A-Za-z_]\w+%/;
/** `%C3%A9` is an escaped letter, and no variable. */
const ESCAPED_BYTE = /%[\dA-F]{2}(?=%[\dA-F]{2})/gi;
/** The innermost braces that hold a choice or a sequence. Others, as in `{{name}}`, are only text. */
const CHOICE = /\{(?=[^{}]*(?:,|\.\.))([^{}]*)\}/;
/** Such as `@(a|b)`, `!(a)` and `(a|b)`. */
const GROUP = /[@+!?*]\(.*\)|\([^|]*\|.*\)/;

/** Whether a comma is inside braces that `CHOICE` cannot take apart, as in `{a,{b}}`. */
function hasTangledChoice(path: string): boolean {
  let depth = 0;
  for (const character of path) {
    if (character === "," && depth > 0) return path.lastIndexOf("}") > path.indexOf(",");
    if (character === "{") depth++;
    else if (character === "}" && depth > 0) depth--;
  }
  return false;
}

/** Each path that its braces can spell, or nothing if they are too many or too intricate. */
function withoutBraces(path: string): string[] | undefined {
  const [texts, done]: [string[], string[]] = [[path], []];
  for (const text of texts) {
    const found = CHOICE.exec(text);
    if (texts.length > MAX_EXPANSIONS || (!found && hasTangledChoice(text))) return undefined;
    if (!found) {
      done.push(text);
      continue;
    }
    const [whole, inner = ""] = found;
    const [before, after] = [text.slice(0, found.index), text.slice(found.index + whole.length)];
    for (const choice of inner.includes(",") ? inner.split(",") : ["*"]) texts.push(before + choice + after);
  }
  return done;
}

/** The path as written, then each other path that it may stand for. */
export function readings(path: string): string[] | Fault {
  if (COMPUTED.test(path)) return new Fault("the path has a part that a shell would compute");
  const expanded = path.includes("{") ? withoutBraces(path) : [];
  if (!expanded) return new Fault("the path's braces are too many or too intricate");
  const all = [path, ...expanded];
  return all.some(mayClimbUnseen) ? new Fault("where the path leads depends on how it is expanded") : all;
}

const hasVariable = (name: string): boolean => VARIABLE.test(name.replace(ESCAPED_BYTE, ""));

/** Whether the name may stand for any number of folders. */
export const isOpenEnded = (name: string): boolean => name.includes("**") || hasVariable(name);

export const asGlob = (name: string): string => withoutBrackets(name).replace(GROUP, "*");

/** `..` cannot be resolved after an unknown number of folders, and older shells expand `.*` to it. */
function mayClimbUnseen(path: string): boolean {
  const names = path.split(/[\\/]/);
  // A variable at the start is a root, above which a path may be seen to climb.
  const open = names.findIndex((name, index) => isOpenEnded(name) && !(index === 0 && hasVariable(name)));
  if (open >= 0 && names.includes("..", open)) return true;
  return names.some(
    (name) => name !== ".." && unquoted(name).startsWith(".") && globMatches(asGlob(unquoted(name)), ".."),
  );
}

export const unquoted = (name: string): string => name.replace(/["'\\]/g, "");
