import { rulesetAgent } from "../../../runtime/agent/rulesets.ts";
import type { Agent } from "../../../runtime/agent/types.ts";
import type { Ruleset } from "../../../runtime/types.ts";

/** What the proxy judges by: an agent that a policy declares, or one made of its rulesets. */
export interface ToolPolicy {
  readonly agent: Agent;
  /** Set for rulesets, which have no say in results. */
  readonly routes?: Routes;
}

/** Which ruleset judges which tool. */
interface Routes {
  readonly rulesets: Readonly<Record<string, Ruleset>>;
  /** Rulesets that others include, and that need no tool of their own. */
  readonly included: ReadonlySet<string>;
  /** Tools that may be called without a ruleset. */
  readonly pass: ReadonlySet<string>;
}

/** `files.read-text` is judged by `files_read_text`, and `2fa` by `_2fa`. */
const rulesetName = (tool: string): string => tool.replace(/\W/gu, "_").replace(/^\d/, "_$&");

export const rulesetPolicy = (routes: Routes): ToolPolicy => ({
  agent: rulesetAgent("mcp", (tool) => routeOf(tool, routes)),
  routes,
});

export function routeOf(tool: string, { rulesets, pass }: Routes): Ruleset | "pass" | undefined {
  const name = rulesetName(tool);
  if (Object.hasOwn(rulesets, name)) return rulesets[name];
  return pass.has(tool) ? "pass" : undefined;
}

/** Rules written for one tool say nothing of another, so a name that is shared belongs only to an exact match. */
export function assertUnshared(tool: string, tools: Iterable<string>): void {
  const name = rulesetName(tool);
  const isShared = name !== tool && [...tools].some((other) => other !== tool && rulesetName(other) === name);
  if (isShared) throw new Error(`the ruleset ${name} would judge both ${tool} and another tool`);
}

/** Names on the user's side that do nothing, most likely because they are misspelt. */
export function mismatches(tools: readonly string[], { rulesets, included, pass }: Routes): string[] {
  const names = new Set(tools.map(rulesetName));
  return [
    ...Object.keys(rulesets)
      .filter((name) => !names.has(name) && !included.has(name))
      .map((name) => `the ruleset ${name} matches no tool of this server`),
    ...[...pass].flatMap((tool) => {
      if (!tools.includes(tool)) return `--pass ${tool} matches no tool of this server`;
      return Object.hasOwn(rulesets, rulesetName(tool)) ? `--pass ${tool} has no effect: the tool has a ruleset` : [];
    }),
  ];
}
