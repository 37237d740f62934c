// The policy that a replay tries: a file's own, or what the hook would enforce.
import { homedir } from "node:os";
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
import { commonCalls } from "../hook/hosts/host.ts";
import { HOSTS } from "../hook/hosts/index.ts";
import type { CommonCall } from "../hook/hosts/tools.ts";
import type { Awaitable } from "../pipeline/pipeline.ts";
import { extendsCoding } from "../policy/compile-policy.ts";
import type { CallStep, ReplayPolicy } from "./judge.ts";
import type { Transcript } from "./transcripts.ts";

export interface PolicyOptions extends Pick<GuardOptions, "policy" | "mode" | "externs"> {
  readonly agent?: string | undefined;
  /** Whether the user has given a state, which then takes the place of the hook's. */
  readonly hasState: boolean;
}

export type PolicyFor = (transcript: Transcript) => Awaitable<ReplayPolicy>;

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
    return { agents: [agent], callsOf: callsIn(transcript, options, () => state) };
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

/** Where the agent was started, and its user's home folder, which may be on another machine. */
function foldersOf({ steps }: Transcript): { start: string; home: string } {
  const start = steps.find((step) => step?.cwd)?.cwd ?? process.cwd();
  const theirs = !start.startsWith(homedir()) && /^\/(?:(?:home|Users)\/[^/]+|root(?![^/]))/.exec(start)?.[0];
  return { start, home: theirs || homedir() };
}

type StateFor = (call: CommonCall) => unknown;

/** Gives a host's tools their common names, and each call the state that the hook would. */
function callsIn(transcript: Transcript, { hasState }: PolicyOptions, stateFor: StateFor): ReplayPolicy["callsOf"] {
  const host = transcript.host ? HOSTS[transcript.host] : { tools: {}, mcpName: /(?!)/ };
  const { start } = foldersOf(transcript);
  const isGiven = hasState || transcript.state !== undefined;
  return (step) => {
    let calls: CommonCall[];
    try {
      calls = commonCalls(host, step.tool, step.arguments, step.cwd ?? start);
    } catch {
      // A model may write arguments that the host refuses. That must not cost the rest of the session.
      calls = [{ tool: step.tool, arguments: {} }];
    }
    return calls.map(
      (call): CallStep => ({ ...step, ...call, state: step.state ?? (isGiven ? undefined : stateFor(call)) }),
    );
  };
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
    return { agents: policy.agents, callsOf: callsIn(transcript, options, policy.stateFor) };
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
