import { sha256 } from "#sha256";
import { MAX_LINE } from "../../../runtime/command/limits.ts";
import { isObject } from "../../../runtime/json.ts";
import { maskJson, maskSecrets } from "../../../runtime/ledger/mask/index.ts";
import { noteWork } from "../../system/code-cache.ts";
import { messageOf } from "../../system/errors.ts";
import { parseJson } from "../../system/read.ts";
import type { GuardOptions } from "../config/guard.ts";
import { loadConfig } from "../config/load.ts";
import type { Config } from "../config/schema.ts";
import type { Plugin } from "../exec/types.ts";
import { explain } from "../explain.ts";
import { configuredLedger, isOutOfRoom } from "../ledger/ledger.ts";
import { Pipeline } from "../pipeline/pipeline.ts";
import { type HookPolicy, hookPolicy } from "./agents.ts";
import { Approvals, MINUTES } from "./approvals.ts";
import type { Answer, CallEvent, HookEvent, ResultEvent, ToolEvent } from "./hosts/host.ts";
import { HOSTS, type HostName, senderOf } from "./hosts/index.ts";
import { argvOf, type Finding, type HookRuling, hookJudge, strictestFirst, withdraw } from "./judge.ts";
import { HookSession, type NamedCall } from "./session.ts";

export interface Reply {
  readonly reply: object | undefined;
  /** For the user. */
  readonly notice: string | undefined;
}

/** `entry` is the host in whose settings the hook stands, and `host` the one that is running it. */
interface Context {
  readonly entry: HostName;
  readonly host: HostName;
  readonly policy: HookPolicy;
  readonly sessions: readonly HookSession[];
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
    const cwd = event.kind === "prompt" ? event.cwd : folderOf(event);
    const place = { ...options, cwd, project: event.roots };
    const loaded = await loadConfig(place);
    const configs = [options, loaded.config, ...(loaded.opinions ?? []).map(({ config }) => config)];
    const runsPlugins = loaded.config.plugins.length > 0 && isCommand(event);
    if (apart && (runsPlugins || configs.some(({ externs }) => externs))) return apart();

    const policy = await hookPolicy(host, place, loaded);
    // A host that runs two entries puts each event to both, and it must count once for each.
    const id = event.session && `${entry}\0${event.session}`;
    const context = { entry, host, policy, sessions: policy.agents.map((agent) => new HookSession(agent, id)) };
    return replyWith(await answerTo(event, context));
  } catch (error) {
    if (event.kind !== "prompt") throw error;
    // The calls will be blocked for the same cause, and a message that is missing vouches for nothing.
    return replyWith({ action: "pass", notice: `shield: ${messageOf(error)}` });
  }
}

const isCommand = (event: HookEvent): boolean => event.kind === "call" && event.calls[0]?.tool === "shell";

/** A command runs in the folder that it names. */
const folderOf = ({ calls: [first], cwd }: ToolEvent): string =>
  first?.tool === "shell" ? String(first.arguments.cwd) : cwd;

async function answerTo(event: HookEvent, context: Context): Promise<Answer> {
  noteWork(isCommand(event) ? "command" : event.kind);
  if (event.kind === "call") return answerCall(event, context);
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
      const settled = await session.settle(call, "error" in event.ending ? { error: shown } : { result: shown });
      if (settled?.withheld) reason ??= String(settled.result);
      else if (settled) shown = settled.error ?? settled.result;
    }
  }
  if (reason !== undefined) return { action: "withhold", reason };
  return shown === original || JSON.stringify(shown) === JSON.stringify(original)
    ? PASS
    : { action: "redact", result: shown };
}

async function answerCall(event: CallEvent, context: Context): Promise<Answer> {
  const { entry, host, policy, sessions } = context;
  const { config, notices } = policy.guard;
  const plugins = isCommand(event) ? await pluginsOf(config) : [];
  const said = isCommand(event) ? [...notices] : [];
  const approvalsOf = ({ findings }: HookRuling): Approvals =>
    new Approvals([host, event.session, exactly(event), findings.map(({ decision }) => decision.reasons)]);

  const pipeline = new Pipeline(hookJudge(policy, sessions, plugins), {
    decided: (ruling) =>
      record(ruling, event, context).catch((error) => {
        if (!isOutOfRoom(error) || !ruling.findings.every(onlyLooksAtTheDisk)) throw error;
        said.push(`this command is not recorded: ${messageOf(error)}`);
      }),
  });
  const approver = event.asks === "yes" ? undefined : (asked: HookRuling) => approvalsOf(asked).take(entry);
  const { ruling } = await pipeline.clear(namedCalls(event, context), approver);
  if (ruling.decision === "deny") await withdraw(ruling);

  const notice = said.map((text) => `shield: ${text}`).join("\n") || undefined;
  if (ruling.cleared) return { action: "pass", notice };
  noteWork("refusal");
  const objected = strictestFirst(ruling.findings).filter(({ decision }) => decision.decision !== "allow");
  const why = objected.slice(0, MAX_EXPLAINED).map(({ text, decision }) => explain(text, decision));
  const answer = (action: "ask" | "deny", advice: string): Answer => ({
    action,
    reason: `${advice}\n${why.join("")}${notice ?? ""}`.trimEnd(),
    notice,
  });
  if (ruling.decision === "deny") return answer("deny", ADVICE.deny);
  if (event.asks === "yes") return answer("ask", ADVICE.ask);

  const { code, status } = approvalsOf(ruling).wait({
    host,
    cwd: folderOf(event),
    calls: ruling.findings.map(shown),
    reasons: objected
      .flatMap(({ decision }) => decision.reasons.filter((reason) => reason.decision !== "allow"))
      .map(({ rule, message }) => ({ rule, message: maskSecrets(message) })),
  });
  if (status === "rejected") return answer("deny", ADVICE.rejected);
  return event.asks === "maybe" ? answer("ask", ADVICE.mayAsk(code)) : answer("deny", ADVICE.cannotAsk(code));
}

const MAX_EXPLAINED = 5;

/** A call as a person is asked about it. */
function shown({ call: { tool, arguments: args }, text }: Finding): string {
  if (tool === "shell") return maskSecrets(text.slice(0, MAX_LINE));
  const json = JSON.stringify(args);
  if (json.length > MAX_LINE) return `${tool}, with ${json.length} characters of arguments`;
  return `${tool} ${text === args.path ? text : JSON.stringify(maskJson(JSON.parse(json)))}`;
}

const approveElsewhere = (code: string): string =>
  `user can run \`shield approve ${code}\` in their own terminal. Exactly this call may then be made once, within ${MINUTES.approved} minutes.`;

const ADVICE = {
  deny: "shieldlang denied this call. Do not try to reach the same effect another way.",
  rejected:
    "shieldlang blocked this call, because the user rejected it. Do not try to reach the same effect another way.",
  ask: "shieldlang wants a person to approve this call.",
  mayAsk: (code: string) =>
    `shieldlang wants a person to approve this call. If nobody can be asked here, the ${approveElsewhere(code)}`,
  cannotAsk: (code: string) =>
    `shieldlang blocked this call: it needs a person's approval, and nobody can be asked from here. The ${approveElsewhere(code)}`,
};

/** What a yes covers. A model words its description of a command anew each time, but what it writes must be the same. */
function exactly({ calls, sent }: CallEvent): unknown {
  if (calls[0]?.tool === "shell") return calls;
  return [calls, isObject(sent) ? { ...sent, explanation: undefined, instruction: undefined } : sent];
}

/** What a person needs in order to find room, and so the one thing that runs while nothing can be recorded. */
const onlyLooksAtTheDisk = ({ call, text, decision }: Finding): boolean =>
  call.tool === "shell" && decision.decision === "allow" && /^(?:df|du|ls)(?: [\w./~*=-]+)*$/.test(text.trim());

async function record(ruling: HookRuling, event: CallEvent, { host, policy }: Context): Promise<void> {
  const ledger = configuredLedger(policy.guard.config);
  for (const finding of ledger ? ruling.findings : []) {
    const { length } = finding.text;
    // Masking megabytes could outlast the host's patience, and the record would be too large to write.
    const cut = length > MAX_LINE ? `; the first ${MAX_LINE} of ${length} characters` : "";
    await ledger?.appendDecision(finding.decision, {
      argv: argvOf(finding).map((word) => word.slice(0, MAX_LINE)),
      cwd: folderOf(event),
      note: `${host} hook: ${fateOf(ruling, event)}${cut}`,
    });
  }
}

function fateOf({ decision, isApproved }: HookRuling, { asks }: CallEvent): string {
  if (decision === "allow") return "left to the agent";
  if (isApproved) return "approved";
  return decision === "confirm" && asks !== "no" ? "asked the user" : "blocked";
}

async function pluginsOf(config: Config): Promise<Plugin[]> {
  if (config.plugins.length + config.hooks.pre_exec.length === 0) return [];
  const { configuredPlugins } = await import("../exec/plugins.ts");
  return configuredPlugins(config);
}
