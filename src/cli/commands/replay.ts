import { type Command, InvalidArgumentError, Option } from "commander";
import { MODES } from "../../../runtime/command/levels.ts";
import { anchor } from "../../../runtime/values/anchor.ts";
import { plural } from "../../../runtime/values/show.ts";
import { time } from "../../../runtime/values/time.ts";
import { readFiles } from "../../enforce/replay/files.ts";
import { type JudgedCall, judgeTranscript } from "../../enforce/replay/judge.ts";
import { loadReplayPolicy, type PolicyOptions } from "../../enforce/replay/policies.ts";
import { Tally } from "../../enforce/replay/tally.ts";
import { messageOf } from "../../system/errors.ts";
import { findTranscripts } from "../../system/find.ts";
import { readJsonInput } from "../../system/input.ts";
import { printError, write } from "../../system/output.ts";
import { Progress } from "../reports/progress.ts";
import { describeReplay, describeSkipped } from "../reports/replay.ts";

interface ReplayOptions extends Omit<PolicyOptions, "hasState"> {
  readonly against?: string;
  readonly state?: string;
  readonly now?: number;
  readonly examples: number;
  readonly json?: true;
}

export function define(command: Command): void {
  command
    .description("Judge the tool calls of past conversations. Nothing is run or stored.")
    .argument("<file...>", "transcripts, or folders of them, such as ~/.claude/projects; - is standard input")
    .option("--policy <file>", "the policy to try (default: what `shield hook` would enforce)")
    .option("--agent <name>", "which agent, if the policy has several")
    .option("--against <file>", "an older policy; show only the decisions that flip")
    .option("--state <file>", "the state, as JSON or YAML, for sessions that have none")
    .option("--now <time>", "the time of calls that have none (default: the state's `now`, or the present)", parseTime)
    .addOption(new Option("--mode <mode>", "how much risk a command policy accepts").choices(Object.keys(MODES)))
    .option("--externs <file>", "a module with the policy's extern functions")
    .option("--examples <count>", "how many to show for each rule", parseCount, 3)
    .option("--json", "print each session's decisions, one session a line")
    .action(replay);
}

function parseTime(text: string): number {
  const moment = time(text);
  if (typeof moment !== "number") throw new InvalidArgumentError("Give an ISO 8601 time.");
  return moment;
}

function parseCount(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

function jsonLine(id: unknown, judged: readonly JudgedCall[], old?: readonly JudgedCall[]): string {
  const calls = judged.map(({ tool, decision, failed }, index) => {
    const before = old?.[index];
    const was =
      before && before.decision !== decision ? { decision: before.decision, failed: before.failed } : undefined;
    return { tool, decision, failed, was };
  });
  return `${JSON.stringify({ id, calls })}\n`;
}

async function replay(paths: readonly string[], options: ReplayOptions): Promise<void> {
  const { against, json, examples } = options;
  const files = await findTranscripts(paths);
  const state = options.state === undefined ? undefined : anchor(await readJsonInput(options.state));
  const choice = { ...options, hasState: state !== undefined };
  const policyFor = await loadReplayPolicy(choice);
  const oldPolicyFor = against === undefined ? undefined : await loadReplayPolicy({ ...choice, policy: against });
  const judging = { state, now: options.now, explain: !json };

  const tally = new Tally(json ? 0 : examples);
  const progress = new Progress();
  const describeProgress = (): string =>
    tally.calls > 0 ? `Replayed ${plural(tally.calls, "call")} in ${plural(tally.sessions, "session")}` : "Reading";
  for await (const batch of readFiles(files)) {
    let output = "";
    for (const found of batch) {
      if ("problem" in found) {
        tally.skip(found);
        continue;
      }
      const [policy, oldPolicy] = [await policyFor(found), oldPolicyFor && (await oldPolicyFor(found))];
      try {
        const calls = judgeTranscript(found, policy, judging);
        const old = oldPolicy && judgeTranscript(found, oldPolicy, judging);
        tally.add(found, calls, old);
        if (json) output += jsonLine(found.id, calls, old);
      } catch (error) {
        tally.skip({ place: found.place, problem: messageOf(error) });
      }
    }
    if (output) await write(output);
    progress.update(describeProgress);
  }
  progress.clear();
  if (tally.calls === 0) throw new Error(`there is no tool call to replay. ${describeSkipped(tally)}`.trim());
  if (!json) await write(describeReplay(tally, options));
  else if (tally.skipped > 0) printError(describeSkipped(tally));
  if (tally.lacksState) printError("rules read a state that some calls do not have; pass --state FILE");
}
