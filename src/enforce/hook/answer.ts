import { MAX_LINE } from "../../../runtime/command/limits.ts";
import { isObject } from "../../../runtime/json.ts";
import { parseJson } from "../../system/read.ts";
import { type Guard, type GuardOptions, loadGuard } from "../config/guard.ts";
import { commandJudge, freezePending } from "../exec/judge.ts";
import type { Plugin } from "../exec/types.ts";
import { explain } from "../explain.ts";
import { configuredLedger } from "../ledger/ledger.ts";
import { type Judged, Pipeline } from "../pipeline/pipeline.ts";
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
  const { command, cwd, project, canAsk } = call;
  const guard = await loadGuard({ ...options, cwd, project });
  const plugins = await pluginsOf(guard);
  const argv = ["bash", "-c", command];
  const judged = { command, argv, cwd, decision: guard.decide(command) };

  // Masking megabytes could outlast the host's patience, and the record would be too large to write.
  const cut = command.length > MAX_LINE ? `; the first ${MAX_LINE} of ${command.length} characters` : "";
  const pipeline = new Pipeline(commandJudge(plugins), {
    decided: (ruling) =>
      configuredLedger(guard.config)?.appendDecision(ruling.pending.decision, {
        argv: argv.map((word) => word.slice(0, MAX_LINE)),
        cwd,
        note: `${hostName} hook: ${NOTES[actionOn(ruling)]}${cut}`,
      }),
  });
  // The host asks, and runs the command, once the hook has ended. So the plugins are heard as if it had had its yes.
  const { ruling } = await pipeline.clear(plugins.length > 0 ? freezePending(judged) : judged, () => canAsk);

  const action = actionOn(ruling);
  const { decision } = ruling.pending;
  const notice = guard.notices.map((text) => `shield: ${text}`).join("\n") || undefined;
  if (action === "pass") return { action, reason: "", notice };
  const advice = decision.decision === "deny" ? ADVICE.deny : canAsk ? ADVICE.ask : ADVICE.cannotAsk;
  return { action, reason: `${advice}\n${explain(command, decision)}${notice ?? ""}`.trimEnd(), notice };
}

function actionOn({ decision, cleared }: Judged): Answer["action"] {
  if (!cleared) return "deny";
  return decision === "allow" ? "pass" : "ask";
}

async function pluginsOf({ config }: Guard): Promise<Plugin[]> {
  if (config.plugins.length + config.hooks.pre_exec.length === 0) return [];
  const { configuredPlugins } = await import("../exec/plugins.ts");
  return configuredPlugins(config);
}
