import { memoize } from "../../values/memoize.ts";
import type { Site } from "../invocation.ts";
import { union } from "../stream.ts";
import { UNKNOWN } from "../unknown.ts";

const MAX_FOLDERS = 6;
export const MAX_VARIABLES = 256;

/** What is known about a shell at one point in a line, whichever way it got there. */
export interface State {
  /** A variable that is not here is unknown. */
  readonly variables: ReadonlyMap<string, string>;
  /** `$0`, `$1` and so on. */
  readonly parameters: readonly string[] | undefined;
  readonly folders: readonly string[];
  /** The shell has left by `exit` or a jump, so what follows does not start from here. */
  readonly gone?: boolean;
}

export const DEFAULT_IFS = " \t\n";

const defaultVariables = /* @__PURE__ */ memoize((home) =>
  memoize(
    (tmpdir): State["variables"] =>
      new Map([
        ["HOME", home],
        ["IFS", DEFAULT_IFS],
        ["TMPDIR", tmpdir],
      ]),
  ),
);

/** A new shell knows only the variables that are passed to it. */
export function initialState({ home, env, folders }: Site, parameters: readonly string[], tmpdir: string): State {
  const defaults = defaultVariables(home)(tmpdir);
  const variables = env ? new Map([...defaults, ...Object.entries(env), ["IFS", DEFAULT_IFS]]) : defaults;
  return { variables, parameters: parameters.length > 0 ? parameters : undefined, folders };
}

export function assign(state: State, name: string, value: string): State {
  const variables = new Map(state.variables);
  if (variables.size >= MAX_VARIABLES) variables.delete(name);
  else variables.set(name, value);
  return { ...state, variables };
}

/** What holds after either of two paths. Gives `a` itself if `b` adds no possibility. */
export function merge(a: State, b: State | undefined): State {
  if (!b || a === b || b.gone) return a;
  if (a.gone) return b;
  const agreed =
    a.variables === b.variables
      ? undefined
      : [...a.variables].filter(([name, value]) => b.variables.get(name) === value);
  const variables = agreed && agreed.length < a.variables.size ? new Map(agreed) : a.variables;
  const parameters = a.parameters === b.parameters ? a.parameters : undefined;
  const all = a.folders === b.folders || a.folders.includes(UNKNOWN) ? a.folders : union(a.folders, b.folders);
  if (variables === a.variables && parameters === a.parameters && all.length === a.folders.length) return a;
  return { variables, parameters, folders: all.length > MAX_FOLDERS ? [...all.slice(0, MAX_FOLDERS), UNKNOWN] : all };
}
