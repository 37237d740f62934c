import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { CommandPolicy, Mode } from "../../../runtime/command/types.ts";
import { messageOf } from "../../system/errors.ts";
import { actualFolder } from "../../system/folders.ts";
import { DEFAULTS, MAX_TIMEOUT_MS } from "../config/schema.ts";
import { Ledger } from "../ledger/ledger.ts";
import { type Fate, Pipeline } from "../pipeline/pipeline.ts";
import { type CommandRuling, commandJudge, freezePending } from "./judge.ts";
import { describeExit, type ProcessResult, runProcess } from "./process.ts";
import type { CommandInput, Confirm, DispatchOptions, DispatchResult, Pending, Plugin } from "./types.ts";

export interface DispatcherOptions {
  readonly policy: Pick<CommandPolicy, "decide">;
  readonly mode?: Mode | undefined;
  /** Without it, a command that needs confirmation does not run. */
  readonly confirm?: Confirm | undefined;
  readonly plugins?: readonly Plugin[] | undefined;
  /** The user's own ledger by default; `false` for none. */
  readonly ledger?: Ledger | false | undefined;
  readonly cwd?: string | undefined;
  readonly maxOutputBytes?: number | undefined;
}

/** Variables through which Bash would run more than the line that was judged, or read it differently. */
const BASH_STARTUP = /^(?:BASH_ENV|BASH_FUNC_.*|BASHOPTS|SHELLOPTS|CDPATH)$/;

/** Judges a command, asks if it must, consults the plugins, records, runs, and records the outcome. */
export class Dispatcher {
  readonly #options: DispatcherOptions;
  readonly #plugins: readonly Plugin[];
  readonly #ledger: Ledger | undefined;

  constructor(options: DispatcherOptions) {
    this.#options = options;
    this.#plugins = [...(options.plugins ?? [])];
    this.#ledger = (options.ledger ?? new Ledger()) || undefined;
  }

  /** A refusal and a failed command are both results. It rejects only for arguments that make no sense. */
  async dispatch(command: CommandInput, given: DispatchOptions = {}): Promise<DispatchResult> {
    const options = { ...given, env: { ...given.env } };
    const { pending, result } = await this.#carryOut(this.#judge(command, options), options);
    const warnings = [...result.warnings];
    for (const plugin of this.#plugins) {
      try {
        await plugin.after?.(pending, Object.freeze(result));
      } catch (error) {
        warnings.push(`${plugin.name ?? "a plugin"} failed after the command: ${messageOf(error)}`);
      }
    }
    return { ...result, warnings };
  }

  #judge(command: CommandInput, options: DispatchOptions): Pending {
    const argv = typeof command === "string" ? ["bash", "-c", command] : [...command];
    const cwd = resolve(this.#options.cwd ?? ".", options.cwd ?? ".");
    const { timeoutMs = 1, stdin = "none", source, state } = options;
    if (!argv[0] || !argv.every((word) => typeof word === "string" && !word.includes("\0"))) {
      throw new TypeError("a command is a line, or a program and its arguments, as strings without NUL characters");
    }
    if (!(timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_MS))
      throw new RangeError(`a time-out must be from 1 to ${MAX_TIMEOUT_MS} ms`);
    if (stdin !== "none" && stdin !== "inherit" && !(stdin instanceof Uint8Array)) {
      throw new TypeError('stdin must be "none", "inherit" or bytes, such as Buffer.from(text)');
    }
    if (!existsSync(cwd) || !statSync(cwd).isDirectory())
      throw new Error(`cannot run a command in ${cwd}: no such folder`);

    const judged = typeof command === "string" ? command : argv;
    const home = options.env?.HOME ?? homedir();
    const guarded = this.#ledger && [this.#ledger.path];
    const decision = this.#options.policy.decide(judged, {
      mode: this.#options.mode,
      cwd: actualFolder(cwd, home),
      home,
      source,
      state,
      guarded,
    });
    return freezePending({ command: judged, argv, cwd, decision });
  }

  async #carryOut(judged: Pending, options: DispatchOptions): Promise<{ pending: Pending; result: DispatchResult }> {
    const { confirm } = this.#options;
    const warnings: string[] = [];
    let pending = judged;
    let whyUnanswered = "";
    let refusal: string | undefined;
    let seq: number | undefined;

    const ask = async (ruling: CommandRuling): Promise<unknown> => {
      try {
        return await confirm?.(ruling.pending);
      } catch (error) {
        whyUnanswered = `: ${messageOf(error)}`;
        return false;
      }
    };
    const pipeline = new Pipeline(commandJudge(this.#plugins), {
      decided: async (ruling, fate) => {
        pending = ruling.pending;
        refusal = fate === "runs" ? undefined : whyNot(fate, pending) + whyUnanswered;
        const { argv, cwd, decision } = pending;
        const what = refusal ? `not run: ${refusal}` : decision.decision === "confirm" && "confirmed";
        const note = [options.note, what].filter(Boolean).join("; ") || undefined;
        seq = (await this.#ledger?.appendDecision(decision, { argv, cwd, note }))?.seq;
      },
      settled: (_, ended) =>
        this.#recordOutcome(pending, seq, ended).catch((failure) =>
          warnings.push(`the outcome was not recorded: ${messageOf(failure)}`),
        ),
    });

    const cleared = await pipeline.clear(judged, confirm && ask, options.signal).catch((error) => {
      if (refusal) warnings.push(messageOf(error));
      else refusal = messageOf(error);
    });
    const { decision } = pending;
    if (cleared?.fate !== "runs") return { pending, result: { ran: false, decision, refusal, warnings } };

    const ended = await pipeline.settle(cleared.ruling, await this.#run(pending, options));
    const { error } = ended.exit;
    return { pending, result: { ran: !error, decision, ...(error && { refusal: error }), ...ended, warnings } };
  }

  #run({ command, argv, cwd }: Pending, options: DispatchOptions): Promise<ProcessResult> {
    const maxOutputBytes =
      options.maxOutputBytes ?? this.#options.maxOutputBytes ?? DEFAULTS.limits.max_stdout_capture_bytes;
    const env = { ...process.env, PWD: cwd, ...options.env };
    if (typeof command !== "string") return runProcess(argv, { ...options, cwd, maxOutputBytes, env });
    return runProcess(["bash", "--norc", "-c", "--", command], {
      ...options,
      cwd,
      maxOutputBytes,
      env: plainBash(env),
    });
  }

  async #recordOutcome({ argv, cwd, decision }: Pending, seq: number | undefined, { exit }: ProcessResult) {
    const { code, signal, notFound, timedOut } = exit;
    await this.#ledger?.append({
      event: "outcome",
      argv,
      cwd,
      decision: decision.decision,
      note: describeExit(exit),
      policy_hash: decision.policyHash,
      data: { decision_seq: seq ?? null, code, signal, not_found: notFound, timed_out: timedOut },
    });
  }
}

function whyNot(fate: Fate, { decision }: Pending): string {
  if (fate === "denied") return `denied: ${decision.reasons[0]?.message ?? "by the policy"}`;
  if (fate === "unasked") return "it needs confirmation, and there is nobody to ask";
  return fate === "aborted" ? "it was aborted" : "it was not confirmed";
}

function plainBash(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !BASH_STARTUP.test(name)));
}
