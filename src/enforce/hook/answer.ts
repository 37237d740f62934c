import { MAX_LINE } from "../../../runtime/command/limits.ts";
import type { Decision } from "../../../runtime/command/types.ts";
import { isObject } from "../../../runtime/json.ts";
import { parseJson } from "../../system/read.ts";
import type { Pending } from "../exec/types.ts";
import { explain } from "../explain.ts";
import { configuredLedger } from "../ledger/index.ts";
import { type Guard, type GuardOptions, loadGuard } from "../policy/guard.ts";
import { type Answer, type Call, HOSTS, type HostName } from "./hosts.ts";

const ADVICE = {
  deny: "shieldlang denied this command. Do not try to reach the same effect another way.",
  ask: "shieldlang wants a person to approve this command.",
  cannotAsk:
    "shieldlang blocked this command: it needs a person's approval, and nobody can be asked from here. Ask the user to run it.",
} as const;

const NOTES = { pass: "left to the agent", ask: "asked the user", deny: "blocked" } as const;

/** The reply to a host's input. A throw must block the command. */
export async function replyTo(
  hostName: HostName,
  inputText: string,
  options: GuardOptions = {},
): Promise<{ reply: object | undefined; notice: string | undefined }> {
  const host = HOSTS[hostName];
  const input = parseJson(inputText, "the hook's input");
  if (!isObject(input)) throw new Error("the hook's input is not a JSON object");
  const call = host.read(input);
  const answer: Answer = call
    ? await answerTo(call, hostName, options)
    : { action: "pass", reason: "", notice: undefined };
  return { reply: host.reply(answer), notice: answer.notice };
}

async function answerTo(call: Call, hostName: HostName, options: GuardOptions): Promise<Answer> {
  const { command, cwd, project } = call;
  const guard = await loadGuard({ ...options, cwd, project });
  const argv = ["bash", "-c", command];
  const judged = { command, argv, cwd, decision: guard.decide(command) };
  const { decision } = await consultPlugins(guard, call, judged);

  const action = actionOn(decision, call);
  // Masking megabytes could outlast the host's patience, and the record would be too large to write.
  const cut = command.length > MAX_LINE ? `; the first ${MAX_LINE} of ${command.length} characters` : "";
  await configuredLedger(guard.config)?.appendDecision(decision, {
    argv: argv.map((word) => word.slice(0, MAX_LINE)),
    cwd,
    note: `${hostName} hook: ${NOTES[action]}${cut}`,
  });

  const notice = guard.notices.map((text) => `shield: ${text}`).join("\n") || undefined;
  if (action === "pass") return { action, reason: "", notice };
  const advice = decision.decision === "deny" ? ADVICE.deny : call.canAsk ? ADVICE.ask : ADVICE.cannotAsk;
  return { action, reason: `${advice}\n${explain(command, decision)}${notice ?? ""}`.trimEnd(), notice };
}

function actionOn({ decision }: Decision, { canAsk }: Call): Answer["action"] {
  if (decision === "allow") return "pass";
  return decision === "confirm" && canAsk ? "ask" : "deny";
}

/** The host runs the command, so only `before` applies. */
async function consultPlugins({ config }: Guard, call: Call, judged: Pending): Promise<Pending> {
  if (config.plugins.length + config.hooks.pre_exec.length === 0) return judged;
  const { configuredPlugins, consult, freezePending } = await import("../exec/plugins.ts");
  let pending = freezePending(judged);
  for (const plugin of await configuredPlugins(config)) {
    if (actionOn(pending.decision, call) !== "deny") pending = await consult(plugin, pending);
  }
  return pending;
}
