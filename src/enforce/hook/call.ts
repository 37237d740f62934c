// The answer before a call: the judging, a person's yes from elsewhere, the record and the wording.
import { MAX_LINE } from "../../../runtime/command/limits.ts";
import { isObject } from "../../../runtime/json.ts";
import { maskForReview, maskSecrets } from "../../../runtime/ledger/mask/index.ts";
import { noteWork } from "../../system/code-cache.ts";
import { messageOf } from "../../system/errors.ts";
import type { Config } from "../config/schema.ts";
import type { Plugin } from "../exec/types.ts";
import { explain } from "../explain.ts";
import { configuredLedger, isOutOfRoom } from "../ledger/ledger.ts";
import { Pipeline } from "../pipeline/pipeline.ts";
import type { HookPolicy } from "./agents.ts";
import { Approvals, MINUTES, type Question } from "./approvals.ts";
import { type Answer, type CallEvent, commandIn, type HookEvent } from "./hosts/host.ts";
import type { HostName } from "./hosts/index.ts";
import type { CommonCall } from "./hosts/tools.ts";
import { argvOf, type HookRuling, hookJudge, strictestFirst, withdraw } from "./judge.ts";
import type { HookSession, NamedCall } from "./session.ts";

/** `entry` is the host in whose settings the hook stands, and `host` the one that is running it. */
export interface Context {
  readonly entry: HostName;
  readonly host: HostName;
  readonly policy: HookPolicy;
  readonly sessions: readonly HookSession[];
}

const MAX_EXPLAINED = 5;

export async function answerCall(event: CallEvent, calls: readonly NamedCall[], context: Context): Promise<Answer> {
  const { entry, host, policy, sessions } = context;
  const { config, notices } = policy.guard;
  const isCommand = commandIn(event) !== undefined;
  const plugins = isCommand ? await pluginsOf(config) : [];
  const said = isCommand ? [...notices] : [];
  const approvalsOf = ({ findings }: HookRuling): Approvals =>
    new Approvals([host, event.session, exactly(event), findings.map(({ decision }) => decision.reasons)]);

  const pipeline = new Pipeline(hookJudge(policy, sessions, plugins), {
    decided: (ruling) =>
      record(ruling, event, context).catch((error) => {
        if (!isOutOfRoom(error) || ruling.decision !== "allow" || !onlyLooksAtTheDisk(event)) throw error;
        said.push(`this command is not recorded: ${messageOf(error)}`);
      }),
  });
  const approver = event.asks === "yes" ? undefined : (asked: HookRuling) => approvalsOf(asked).take(entry);
  const { ruling } = await pipeline.clear(calls, approver);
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
    ...shown(event),
    reasons: objected
      .flatMap(({ decision }) => decision.reasons.filter((reason) => reason.decision !== "allow"))
      .map(({ rule, message }) => ({ rule, message: maskSecrets(message) })),
  });
  if (status === "rejected") return answer("deny", ADVICE.rejected);
  return event.asks === "maybe" ? answer("ask", ADVICE.mayAsk(code)) : answer("deny", ADVICE.cannotAsk(code));
}

/** All that a yes would cover, as a person is asked about it. */
function shown(event: CallEvent): Pick<Question, "cwd" | "calls" | "isCut"> {
  const { tool, arguments: args } = event.calls[0] as CommonCall;
  const isLine = tool === "shell";
  const named = event.calls.map((call) => {
    const { command, path, url } = call.arguments;
    if (call.tool === "shell") return String(command);
    return call.tool.startsWith("mcp:") ? call.tool : [call.tool, path ?? url].join(" ");
  });
  const texts = isLine ? named : [...named, ...fieldsOf(event.sent)];
  return {
    cwd: isLine ? String(args.cwd) : event.cwd,
    calls: texts.map((text) => maskForReview(text.slice(0, MAX_LINE), isLine)),
    isCut: texts.some(({ length }) => length > MAX_LINE),
  };
}

function fieldsOf(sent: unknown): string[] {
  const written = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
  return isObject(sent)
    ? Object.entries(sent).map(([name, value]) => `${name}: ${written(value)}`)
    : [written(sent ?? {})];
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
export const onlyLooksAtTheDisk = (event: HookEvent): boolean =>
  /^\s*(?:df|du|ls)(?: [\w./~*=-]+)*\s*$/.test(commandIn(event) ?? "");

async function record(ruling: HookRuling, event: CallEvent, { host, policy }: Context): Promise<void> {
  const ledger = configuredLedger(policy.guard.config);
  for (const finding of ledger ? ruling.findings : []) {
    const { length } = finding.text;
    // Masking megabytes could outlast the host's patience, and the record would be too large to write.
    const cut = length > MAX_LINE ? `; the first ${MAX_LINE} of ${length} characters` : "";
    await ledger?.appendDecision(finding.decision, {
      argv: argvOf(finding).map((word) => word.slice(0, MAX_LINE)),
      cwd: event.cwd,
      plainNote: `${host} hook: ${fateOf(ruling, event)}${cut}`,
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
