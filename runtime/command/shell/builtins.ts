import type { Analysis } from "../analysis.ts";
import { isGlob } from "../glob.ts";
import type { Invocation } from "../invocation.ts";
import { isInside } from "../paths.ts";
import { union } from "../stream.ts";
import { isUnknown, UNKNOWN } from "../unknown.ts";
import { assign, MAX_VARIABLES, type State } from "./state.ts";

/** The state after a command, and after its failure where that differs. */
export interface Change {
  readonly state: State;
  readonly failed?: State | undefined;
}

function changeFolder(call: Invocation, state: State, analysis: Analysis): Change {
  const [target = call.program === "cd" ? call.site.home : UNKNOWN] = call.parsed.operands;
  const isHidden = /^(-|\+\d+)$/.test(target) || state.variables.has("CDPATH") || call.site.env?.CDPATH !== undefined;
  const folders = analysis.resolve(state.folders, [isHidden ? UNKNOWN : target || "."]).map(({ text }) => text);
  const exists = (folder: string): boolean =>
    folder === "/tmp" || folder === call.site.home || isInside(analysis.places.cwd.text, folder);
  return { state: { ...state, folders }, failed: folders.every(exists) ? undefined : state };
}

function forget(state: State, names: readonly string[]): State {
  if (names.some((name) => isUnknown(name.split("=")[0] as string))) return { ...state, variables: new Map() };
  return names.reduce((next, name) => assign(next, name.split(/[[=+]/)[0] as string, UNKNOWN), state);
}

function declare(call: Invocation, state: State, analysis: Analysis): State {
  const { options, operands } = call.parsed;
  const names = operands.map((word) => word.split("=")[0] as string);
  if (call.program === "export" || call.parsed.flag(["-x"]) === "yes")
    analysis.exported = union(analysis.exported, analysis.exported.length < MAX_VARIABLES ? names : [UNKNOWN]);
  // A change of case, an array or a read-only variable makes later assignments mean something else.
  if (call.program === "readonly" || options.some(({ name }) => !/^-[xgp]$/.test(name))) {
    analysis.untracked = analysis.untracked.concat(names);
    return forget(state, operands);
  }
  return operands.reduce((next, word) => {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    if (name !== undefined) return assign(next, name, value as string);
    return call.program === "export" && /^\w+$/.test(word) ? next : forget(next, [word]);
  }, state);
}

/** `find … | while read file` gives the variable the paths that are found. */
function read(call: Invocation, state: State): State {
  const [path, ...others] = call.site.input?.paths ?? [];
  const names = call.args.filter((arg) => arg !== "" && arg[0] !== "-");
  const [name] = names;
  if (path === undefined || others.length > 0 || name === undefined || names.length > 1)
    return forget(state, [...names, "REPLY"]);
  return assign(state, name, path);
}

function set({ args }: Invocation, state: State): State {
  const [first = "", ...rest] = args;
  if (/^-\w/.test(first) && !args.includes("--")) return state;
  // A variable or a glob may stand for any number of words, which would move those after it.
  const isExact = first === "--" && !rest.some((word) => isUnknown(word) || isGlob(word));
  return { ...state, parameters: isExact ? [state.parameters?.[0] ?? UNKNOWN, ...rest] : undefined };
}

/** How the shell's own commands change its variables and its folder. */
export function applyBuiltin(call: Invocation, state: State, analysis: Analysis): Change | undefined {
  switch (call.words[0]) {
    case "cd":
    case "pushd":
    case "popd":
      return changeFolder(call, state, analysis);
    case "export":
    case "declare":
    case "typeset":
    case "local":
    case "readonly":
      return { state: declare(call, state, analysis) };
    case "read":
      return { state: read(call, state) };
    case "unset":
    case "let":
    case "getopts":
    case "mapfile":
    case "readarray":
      return { state: forget(state, call.parsed.operands) };
    case "printf":
      return {
        state: forget(state, call.args[0]?.startsWith("-v") ? [call.args[0].slice(2) || call.args[1] || ""] : []),
      };
    case "set":
      return { state: set(call, state) };
    case "shift":
      return { state: { ...state, parameters: undefined } };
    case "source":
    case ".":
      return {
        state: forget(
          state,
          [...state.variables.keys()].filter((name) => !/^(HOME|IFS|TMPDIR)$/.test(name)),
        ),
      };
    case "exit":
      return { state: { ...state, gone: true } };
  }
  return undefined;
}

/** `command cd x` and `builtin cd x` run in the shell itself, as `cd x` does. */
export const passesOn = ({ words }: Invocation): boolean => words[0] === "command" || words[0] === "builtin";

/** Whether a command makes later words mean something other than what they say. */
export function rebindsNames({ program, parsed }: Invocation): boolean {
  if (program === "hash") return parsed.flag(["-p"]) === "yes";
  return /^(declare|typeset|local)$/.test(program) && parsed.flag(["-n"]) === "yes";
}
