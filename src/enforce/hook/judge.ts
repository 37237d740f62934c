import type { AgentVerdict } from "../../../runtime/agent/types.ts";
import { STRICTNESS } from "../../../runtime/command/levels.ts";
import { textOf } from "../../../runtime/command/subject.ts";
import type { Decision } from "../../../runtime/command/types.ts";
import { commandJudge, freezePending } from "../exec/judge.ts";
import type { Plugin } from "../exec/types.ts";
import { type Judge, type Judged, Pipeline } from "../pipeline/pipeline.ts";
import { objecting } from "../policy/tighten.ts";
import type { Heard, HookPolicy } from "./agents.ts";
import type { HookSession, NamedCall } from "./session.ts";

/** All that was said about one call. */
export interface Finding {
  readonly call: NamedCall;
  /** What the reasons point into: the line, the path, the SQL, or else the tool's name. */
  readonly text: string;
  readonly decision: Decision;
}

/** On all the calls that one of the host's stands for, such as the files of a patch. They run together or not at all. */
export interface HookRuling extends Judged {
  readonly findings: readonly Finding[];
  /** The calls that count as running, and those that would after a yes. */
  readonly admitted: readonly Entry[];
  readonly asking: readonly Entry[];
  /** Whether a person has said yes. */
  readonly isApproved?: boolean;
}

type Entry = readonly [HookSession, NamedCall];

/** The verdicts of the hook's agents and then, for a command that may run, of the plugins. */
export function hookJudge(
  policy: HookPolicy,
  sessions: readonly HookSession[],
  plugins: readonly Plugin[],
): Judge<readonly NamedCall[], HookRuling> {
  return {
    async admit(calls) {
      const findings: Finding[] = [];
      const entries = { allow: [] as Entry[], confirm: [] as Entry[], deny: [] as Entry[] };
      for (const call of calls) {
        const verdicts: AgentVerdict[] = [];
        for (const session of sessions) {
          const verdict = await session.admit(call);
          verdicts.push(verdict);
          entries[verdict.decision].push([session, call]);
        }
        findings.push(await withPlugins(findingOn(call, verdicts, policy.takeHeard()), plugins));
      }
      const [{ decision } = { decision: "deny" as const }] = strictestFirst(findings).map(
        (finding) => finding.decision,
      );
      return { decision, cleared: decision === "allow", findings, admitted: entries.allow, asking: entries.confirm };
    },
    async approve(ruling) {
      for (const [session, call] of ruling.asking) await session.admit(call, true);
      return {
        ...ruling,
        cleared: true,
        isApproved: true,
        admitted: [...ruling.admitted, ...ruling.asking],
        asking: [],
      };
    },
    withdraw,
    settle() {},
  };
}

export async function withdraw({ admitted }: HookRuling): Promise<void> {
  for (const [session, call] of admitted) await session.withdraw(call);
}

export const strictestFirst = (findings: readonly Finding[]): Finding[] =>
  findings.toSorted((a, b) => STRICTNESS[b.decision.decision] - STRICTNESS[a.decision.decision]);

const MAIN_ARGUMENT: Readonly<Record<string, string>> = {
  shell: "command",
  read: "path",
  write: "path",
  delete: "path",
  fetch: "url",
};

/** Words the verdicts as one decision, keeping the command policy's own reasons, which say where and how risky. */
function findingOn(call: NamedCall, verdicts: readonly AgentVerdict[], heard: Heard | undefined): Finding {
  const named = Object.hasOwn(MAIN_ARGUMENT, call.tool) && String(call.arguments[MAIN_ARGUMENT[call.tool] as string]);
  const text = named === false ? (heard && textOf(heard.subject)) || call.tool : named;
  const failed = new Set(verdicts.flatMap((verdict) => verdict.failed));
  const nothing = { score: 0, level: "none", categories: [], reasons: [], mode: "balanced" } as const;
  const base = heard?.decision ?? { ...nothing, policyHash: verdicts[0]?.policyHash ?? "" };
  // An agent may have disabled the policy's say.
  const reasons = base.reasons.filter(({ rule, decision }) => decision === "allow" || failed.has(`configured.${rule}`));
  let decision: Decision = { ...base, reasons, decision: reasons[0]?.decision ?? "allow" };

  for (const verdict of verdicts) {
    for (const rule of verdict.failed) {
      if (decision.reasons.some((reason) => rule === reason.rule || rule === `configured.${reason.rule}`)) continue;
      const messages = verdict.results.find((result) => result.rule === rule)?.messages ?? verdict.errors;
      decision = objecting(decision, text, { rule, message: messages.join("; "), decision: verdict.decision });
    }
  }
  const outcomes = [decision, ...verdicts].map((each) => each.decision).sort((a, b) => STRICTNESS[b] - STRICTNESS[a]);
  return { call, text, decision: { ...decision, decision: outcomes[0] ?? "deny" } };
}

/** The yes comes once the hook has ended, if at all, so the plugins are heard as if it had been given. */
async function withPlugins(finding: Finding, plugins: readonly Plugin[]): Promise<Finding> {
  const { call, text: command, decision } = finding;
  if (call.tool !== "shell" || plugins.length === 0) return finding;
  const pending = freezePending({ command, argv: argvOf(finding), cwd: String(call.arguments.cwd), decision });
  const { ruling } = await new Pipeline(commandJudge(plugins)).clear(pending, () => true);
  return { ...finding, decision: ruling.pending.decision };
}

/** As the ledger has it. The arguments of a tool with no common name are left out, since they could hold anything. */
export function argvOf({ call: { tool, arguments: args }, text }: Finding): string[] {
  if (tool === "shell") return [String(args.shell ?? "bash"), "-c", text];
  return text === tool ? [tool] : [tool, text];
}
