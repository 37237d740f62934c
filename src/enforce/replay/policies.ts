// The policy that a replay tries: a file's own, or what the hook would enforce.
import { compileProgram } from "../../../compiler/index.ts";
import type { Declaration, Program } from "../../../compiler/ir/program.ts";
import { rulesetAgent } from "../../../runtime/agent/rulesets.ts";
import type { Agent } from "../../../runtime/agent/types.ts";
import { link } from "../../library/compile.ts";
import { loadExterns } from "../../system/externs.ts";
import { fileResolver, readSource } from "../../system/resolver.ts";
import { type GuardOptions, printNotices } from "../config/guard.ts";
import { projectRoot } from "../config/load.ts";
import { type HookAgent, hookPolicy } from "../hook/agents.ts";
import type { Awaitable } from "../pipeline/pipeline.ts";
import { extendsCoding } from "../policy/compile-policy.ts";
import { callsIn, foldersOf } from "./calls.ts";
import type { ReplayPolicy } from "./judge.ts";
import type { Transcript } from "./transcripts.ts";

export interface PolicyOptions extends Pick<GuardOptions, "policy" | "mode" | "externs"> {
  readonly agent?: string | undefined;
  /** Whether the user has given a state, which then takes the place of the hook's. */
  readonly hasState: boolean;
}

type PolicyFor = (transcript: Transcript) => Awaitable<ReplayPolicy>;

/** Throws if the policy cannot be used. */
export async function loadReplayPolicy(options: PolicyOptions): Promise<PolicyFor> {
  const { policy: file, agent: name } = options;
  if (file === undefined) {
    if (name !== undefined) throw new Error("--agent goes with --policy");
    return asTheHook(options);
  }
  const { program } = compileProgram(readSource(file), fileResolver);
  const chosen = choose(program, file, name);
  if (chosen && (chosen.kind === "commands" || extendsCoding(chosen)))
    return asTheHook({ ...options, policy: `${file}#${chosen.name}` });

  const policy = link(program, { externs: await loadExterns(options.externs) });
  const agent = chosen ? (policy[chosen.name] as unknown as Agent) : rulesetAgent("", (tool) => policy.rulesets[tool]);
  return (transcript) => {
    if (!transcript.host) return { agents: [agent] };
    const { start, home } = foldersOf(transcript);
    const state = { project: projectRoot(start), home };
    return { agents: [agent], callsOf: callsIn(transcript, options.hasState, () => state) };
  };
}

/** The agent, or else the command policy. Nothing if the file has only rulesets. */
function choose({ declarations, exports }: Program, file: string, name: string | undefined): Declaration | undefined {
  const own = (kind: Declaration["kind"]) => declarations.filter((it) => it.kind === kind && exports.includes(it.id));
  const found = own("agent").length > 0 ? own("agent") : own("commands");
  const chosen = name === undefined && found.length === 1 ? found[0] : found.find((it) => it.name === name);
  if (chosen) return chosen;
  if (found.length === 0 && name === undefined && own("ruleset").length > 0) return undefined;
  if (found.length === 0) throw new Error(`${file} declares no agent`);
  const problem = name === undefined ? "has several agents" : `has no agent ${name}`;
  throw new Error(`${file} ${problem}; choose one with --agent: ${found.map((it) => it.name).join(", ")}`);
}

/** The configuration is that of the folder in which each session was started. */
async function asTheHook(options: PolicyOptions): Promise<PolicyFor> {
  const load = async (start: string, home: string) => {
    const policy = await hookPolicy("claude", { ...options, cwd: start, project: start, home });
    printNotices(policy.guard);
    return { agents: policy.agents.map(asTheHookReports), stateFor: policy.stateFor };
  };
  const byFolder = new Map<string, Awaited<ReturnType<typeof load>>>();
  return async (transcript) => {
    const { start, home } = foldersOf(transcript);
    const policy = byFolder.get(start) ?? (await load(start, home));
    byFolder.set(start, policy);
    return { agents: policy.agents, callsOf: callsIn(transcript, options.hasState, policy.stateFor) };
  };
}

const bare = (rule: string): string => rule.replace(/^configured\./, "");

/** Under the hook's time limit, and with the names that the hook and the ledger give to the command policy's rules. */
function asTheHookReports({ agent, run }: HookAgent): Agent {
  return {
    ...agent,
    admit(session, call) {
      const answered = run(() => agent.admit(session, call));
      const { answer, events } = answered;
      if (answer.valid) return answered;
      const results = answer.results.map((result) => ({ ...result, rule: bare(result.rule) }));
      return { answer: { ...answer, failed: answer.failed.map(bare), results }, events };
    },
    settle: (session, end) => run(() => agent.settle(session, end)),
  };
}
