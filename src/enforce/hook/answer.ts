import { isDeepStrictEqual } from "node:util";
import { sha256 } from "#sha256";
import { valueIn } from "../../../runtime/agent/results.ts";
import type { Ending } from "../../../runtime/agent/types.ts";
import { isObject } from "../../../runtime/json.ts";
import { noteWork } from "../../system/code-cache.ts";
import { messageOf } from "../../system/errors.ts";
import { parseJson } from "../../system/read.ts";
import type { GuardOptions } from "../config/guard.ts";
import { loadConfig } from "../config/load.ts";
import { endingOfMcp, redactContent } from "../tools/content.ts";
import { hookPolicy } from "./agents.ts";
import { answerCall, type Context, onlyLooksAtTheDisk } from "./call.ts";
import { type Answer, commandIn, type HookEvent, type ResultEvent, type ToolEvent } from "./hosts/host.ts";
import { HOSTS, type HostName, senderOf } from "./hosts/index.ts";
import { HookSession, mattersToShipped, type NamedCall } from "./session.ts";

export interface Reply {
  readonly reply: object | undefined;
  /** For the user. */
  readonly notice: string | undefined;
}

const PASS: Answer = { action: "pass" };

/** The reply to a host's input. A throw must block the call. If the user's own code would run, `apart` replies instead. */
export async function replyTo(
  entry: HostName,
  inputText: string,
  options: GuardOptions = {},
  apart?: () => Reply,
): Promise<Reply> {
  const input = parseJson(inputText, "the hook's input");
  if (!isObject(input)) throw new Error("the hook's input is not a JSON object");
  const host = senderOf(entry, input);
  const event = HOSTS[host].read(input);
  const replyWith = (answer: Answer): Reply => ({ reply: HOSTS[host].reply(answer, input), notice: answer.notice });
  if (!event) return replyWith(PASS);

  try {
    const place = { ...options, cwd: event.cwd, project: event.roots };
    const loaded = await loadConfig(place);
    const configs = [options, loaded.config, ...(loaded.opinions ?? []).map(({ config }) => config)];
    if (!configs.some(({ policy }) => policy) && !mattersToShipped(event)) return replyWith(PASS);
    const isCommand = event.kind === "call" && commandIn(event) !== undefined;
    const runsUserCode = (isCommand && loaded.config.plugins.length > 0) || configs.some(({ externs }) => externs);
    if (apart && runsUserCode) return apart();

    noteWork(isCommand ? "command" : event.kind);
    const policy = await hookPolicy(host, place, loaded);
    // A host that runs two entries puts each event to both, and it must count once for each.
    const id = event.session && `${entry}\0${event.session}`;
    const sessions = policy.agents.map((agent) => new HookSession(agent, id, onlyLooksAtTheDisk(event)));
    return replyWith(await answerTo(event, { entry, host, policy, sessions }));
  } catch (error) {
    if (event.kind === "call") throw error;
    const notice = `shield: ${messageOf(error)}`;
    // The calls will be blocked for the same cause, and a message that is missing vouches for nothing.
    if (event.kind === "prompt") return replyWith({ action: "pass", notice });
    return replyWith({
      action: "withhold",
      reason: `The call ran, but its result could not be checked. ${notice}`,
      notice,
    });
  }
}

async function answerTo(event: HookEvent, context: Context): Promise<Answer> {
  if (event.kind === "call") return answerCall(event, namedCalls(event, context), context);
  if (event.kind === "result") return answerResult(event, context);
  for (const session of context.sessions) await session.user(event.text);
  return PASS;
}

/** Where a host has no id for a call, its result is known by the arguments. Cursor names a server only beforehand. */
function namedCalls({ calls, id }: ToolEvent, { policy }: Context): NamedCall[] {
  return calls.map((call, index) => ({
    ...call,
    id: id ? `${id}/${index}` : sha256(JSON.stringify([call.tool.replace(/^mcp:[^/]*/, ""), call.arguments])),
    state: policy.stateFor(call),
  }));
}

async function answerResult(event: ResultEvent, context: Context): Promise<Answer> {
  const original = event.ending.error ?? event.ending.result;
  let shown = original;
  let reason: string | undefined;
  for (const call of namedCalls(event, context)) {
    for (const session of context.sessions) {
      const { withheld, redactors } = await session.settle(call, asRulesRead(event.ending, call.tool));
      reason ??= withheld;
      if (reason === undefined) shown = redactContent(shown, redactors);
    }
  }
  if (reason !== undefined) return { action: "withhold", reason };
  return isDeepStrictEqual(shown, original) ? PASS : { action: "redact", result: shown };
}

/** An MCP tool's result is the value in its content, as it is under `shield mcp`. */
function asRulesRead(ending: Ending, tool: string): Ending {
  const { result } = ending;
  if (!tool.startsWith("mcp:") || "error" in ending) return ending;
  if (!isObject(result)) return { result: valueIn(result) };
  return Array.isArray(result.content) ? endingOfMcp(result) : ending;
}
