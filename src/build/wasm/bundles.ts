// A module carries only the large things that it uses, and building one needs no bundler: the package holds the scripts.
import type { RuntimeName } from "../../../compiler/code/module.ts";

/** The large parts of the runtime. There is a script for each combination of them, so keep them few. */
export const LARGE_PARTS: Readonly<Record<string, readonly RuntimeName[]>> = {
  repair: ["repairValue"],
  commands: ["commandPolicy"],
  // Agents, and the built-ins that few policies use.
  extras: [
    ...(["Session", "Replay", "UnknownCall", "rulesetAgent", "stateHistory"] as const),
    ...(["createAgent", "isFailure", "links", "mentions", "redactMatches", "redactSecrets"] as const),
    ...([
      "toNumber",
      "quantity",
      "duration",
      "findAll",
      "glob",
      "matchesPattern",
      "url",
      "inCidr",
      "satisfies",
    ] as const),
    ...(["within", "time", "refineWithAjv", "lookAroundPattern", "isDistinct", "isMultipleOf"] as const),
    ...(["localAtOffset", "localInZone", "reachable", "sort", "sortByKeys", "flat", "joinTexts", "replace"] as const),
  ],
};

/** The `NAME.lazy.ts` modules that are scripts of their own, each with all the runtime's names that may call it. */
export const PACKAGE_USERS: Readonly<Record<string, readonly RuntimeName[]>> = {
  ipaddr: ["inCidr"],
  linkify: ["links"],
  re2js: ["linearPattern", "matchesPattern"],
  semver: ["satisfies"],
  unbash: ["commandPolicy"],
};

/** The script that has all these names. It declares `guest`, with `runtime` and `serve`. */
export function runtimeScript(names: readonly RuntimeName[]): string {
  const parts = Object.entries(LARGE_PARTS).filter(([, part]) => part.some((name) => names.includes(name)));
  return `${["runtime", ...parts.map(([name]) => name)].join("-")}.js`;
}

/** The files in `dist/guest/` that a program with these names needs, in order. */
export function scriptsFor(names: readonly RuntimeName[]): string[] {
  const packages = Object.entries(PACKAGE_USERS).filter(([, users]) => users.some((user) => names.includes(user)));
  return [...packages.map(([name]) => `${name}.js`), runtimeScript(names)];
}
