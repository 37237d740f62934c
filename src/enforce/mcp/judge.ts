import type { Contract, Violation } from "../../../runtime/contract/types.ts";
import { isObject } from "../../../runtime/json.ts";
import type { GuardResult } from "../../../runtime/types.ts";
import { type Anchor, show } from "../../../runtime/values/index.ts";
import { messageOf } from "../../system/errors.ts";
import { type Judgement, passed } from "../tools/session.ts";
import type { Catalog } from "./catalog.ts";
import { type Routes, rulesetFor } from "./routes.ts";

export interface Call {
  readonly tool: string;
  readonly arguments: unknown;
  /** Why the request cannot be read without losing something. */
  readonly flaw?: string;
  readonly signal: AbortSignal;
}

/** A verdict, or a judgement that was reached without any ruleset. */
export type Ruling = GuardResult | Judgement;

const denied = (cause: string, ...errors: string[]): Judgement => ({ decision: "deny", failed: [cause], errors });

const unfit = (violations: readonly Violation[]): Judgement =>
  denied("input-schema", ...violations.map(({ message }) => message));

/** Repairs a call against its tool's schema, then puts it to the tool's ruleset. Whatever goes wrong denies. */
export async function judgeCall(
  call: Call,
  state: () => Promise<Anchor>,
  catalog: Catalog,
  { routes, warn }: { readonly routes: Routes; warn(message: string): void },
): Promise<Ruling> {
  const { tool, flaw, signal } = call;
  if (flaw) return denied("unreadable", `The arguments cannot be read: ${flaw}`);
  try {
    const schemas = await catalog.schemas(tool, signal);
    const schema = schemas.get(tool);
    if (!schema) return denied("unknown-tool", `There is no tool ${show(tool)}`);
    const ruleset = rulesetFor(tool, schemas.keys(), routes);
    if (!ruleset && routes.pass.has(tool)) return passed(mended(call.arguments, () => catalog.contractFor(schema)));
    if (!ruleset)
      return denied("no-ruleset", `The tool ${show(tool)} is not allowed: the policy has no ruleset for it`);

    const input = catalog.contractFor(schema);
    const report = input.repair(call.arguments, { strict: true });
    if (!report.ok) return unfit(report.violations);
    const twin = caseTwin(report.value, schema);
    if (twin) return denied("input-schema", `Leave out ${show(twin)}: it differs from another argument only in case`);
    const verdict = ruleset.guard(report.value, await state());
    if (verdict.decision === "deny" || input.is(verdict.value)) return verdict;
    // The server would drop or reject what the ruleset's own contract renamed or filled in, and not do what was judged.
    return denied("input-schema", `The policy's contract for ${show(tool)} does not fit the tool's input schema`);
  } catch (error) {
    // The cause goes to the user and not to the model, because it can quote the state.
    if (!signal.aborted) warn(`cannot judge a call to ${tool}: ${messageOf(error)}`);
    return denied("error", "The call could not be judged; the user can find the cause in this server's log");
  }
}

/** A key that the rules would pass over, and that a server which ignores case, as Go's do, takes for a declared one. */
function caseTwin(value: unknown, schema: unknown): string | undefined {
  if (typeof value !== "object" || value === null || !isObject(schema)) return undefined;
  const declared = isObject(schema.properties) ? schema.properties : {};
  const folded = new Set(Object.keys(declared).map(foldCase));
  for (const [key, item] of Object.entries(value)) {
    if (!Object.hasOwn(declared, key) && folded.has(foldCase(key))) return key;
    const twin = caseTwin(item, Array.isArray(value) ? schema.items : declared[key]);
    if (twin) return twin;
  }
  return undefined;
}

const foldCase = (name: string): string => name.toUpperCase().toLowerCase();

/** The arguments of a tool without rules. What cannot be repaired is left for the server to answer. */
function mended(args: unknown, input: () => Contract): unknown {
  try {
    const report = input().repair(args, { strict: true });
    return report.ok && report.status === "repaired" ? report.value : args;
  } catch {
    return args;
  }
}
