import type { Ending, Settlement } from "../../../runtime/agent/types.ts";
import type { Contract } from "../../../runtime/contract/types.ts";
import { isObject } from "../../../runtime/json.ts";
import { show } from "../../../runtime/values/index.ts";
import { messageOf } from "../../system/errors.ts";
import type { Judge } from "../pipeline/pipeline.ts";
import {
  type CallRuling,
  Conversation,
  type ConversationOptions,
  denied,
  type Ticket,
} from "../sessions/conversation.ts";
import type { Catalog } from "./catalog.ts";
import type { Message } from "./peer.ts";
import { assertUnshared, routeOf, type ToolPolicy } from "./policy.ts";

export interface Call {
  readonly tool: string;
  readonly arguments: unknown;
  /** Why the request cannot be read without losing something. */
  readonly flaw?: string;
  readonly request: Message;
  readonly signal: AbortSignal;
}

export interface JudgeOptions extends ToolPolicy, ConversationOptions {
  warn(message: string): void;
}

// The cause goes to the user and not to the model, because it can quote the state.
const NOT_JUDGED = "The call could not be judged; the user can find the cause in this server's log";

/** Repairs a call against its tool's schema, then puts it to the policy. Whatever goes wrong denies. */
export function mcpJudge(catalog: Catalog, options: JudgeOptions): Judge<Call, CallRuling, Ticket, Ending, Settlement> {
  const { agent, routes, warn } = options;
  const conversation = new Conversation(options);

  async function admit(call: Call): Promise<CallRuling> {
    const { tool, flaw, request, signal } = call;
    const refuse = (cause: string, ...errors: string[]) => conversation.refuse(call, cause, errors);
    if (flaw) return refuse("unreadable", `The arguments cannot be read: ${flaw}`);
    if (!agent.tool(tool).possible) return conversation.admit({ tool, arguments: call.arguments });
    const schemas = await catalog.schemas(request, signal);
    const schema = schemas.get(tool);
    if (!schema) return refuse("unknown-tool", `There is no tool ${show(tool)}`);
    if (routes && routeOf(tool, routes) === "pass")
      return conversation.admit({ tool, arguments: mended(call.arguments, () => catalog.contractFor(schema)) });
    if (routes) assertUnshared(tool, schemas.keys());

    const input = catalog.contractFor(schema);
    const report = input.repair(call.arguments, { strict: true });
    if (!report.ok) return refuse("input-schema", ...report.violations.map(({ message }) => message));
    const twin = caseTwin(report.value, schema);
    if (twin) return refuse("input-schema", `Leave out ${show(twin)}: it differs from another argument only in case`);
    const ruling = await conversation.admit({ tool, arguments: report.value });
    if (ruling.decision === "deny" || input.is(ruling.verdict.value)) return ruling;
    // The server would drop or reject what the policy's own contract renamed or filled in, and not do what was judged.
    await conversation.withdraw(ruling);
    const misfit = `The policy's contract for ${show(tool)} does not fit the tool's input schema`;
    return denied(ruling.verdict, "input-schema", [misfit]);
  }

  return {
    admit: (call) =>
      admit(call).catch((error) => {
        if (!call.signal.aborted) warn(`cannot judge a call to ${call.tool}: ${messageOf(error)}`);
        return conversation.refuse(call, "error", [NOT_JUDGED]);
      }),
    approve: (ticket) =>
      conversation.approve(ticket).catch(async (error) => {
        const tool = ticket.verdict?.tool ?? "";
        warn(`cannot judge a call to ${tool}: ${messageOf(error)}`);
        await conversation.withdraw(ticket);
        return denied({ id: ticket.id, tool }, "error", [NOT_JUDGED]);
      }),
    withdraw: (ticket) => conversation.withdraw(ticket),
    settle: (ticket, ending) => conversation.settle(ticket, ending),
  };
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
