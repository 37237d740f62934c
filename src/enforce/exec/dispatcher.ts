import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { CommandPolicy, Mode } from "../../../runtime/command/types.ts";
import { messageOf } from "../../system/errors.ts";
import { actualFolder } from "../../system/folders.ts";
import { DEFAULTS, MAX_TIMEOUT_MS } from "../config/schema.ts";
import { Ledger } from "../ledger/ledger.ts";
import { consult, freezePending } from "./plugins.ts";
import { describeExit, runProcess } from "./process.ts";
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
    const { pending, refusal } = await this.#admit(this.#judge(command, options));
    const result = await this.#carryOut(pending, refusal, options);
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

  /** A person is asked at most once: after the policy, or after the first plugin that wants it. */
  async #admit(judged: Pending): Promise<{ pending: Pending; refusal?: string | undefined }> {
    let pending = judged;
    let isConfirmed = false;
    for (const plugin of [{}, ...this.#plugins]) {
      pending = await consult(plugin, pending);
      const { decision, reasons } = pending.decision;
      if (decision === "allow" || (decision === "confirm" && isConfirmed)) continue;
      if (decision !== "confirm") return { pending, refusal: `denied: ${reasons[0]?.message ?? "by the policy"}` };
      const refusal = await this.#ask(pending);
      if (refusal) return { pending, refusal };
      isConfirmed = true;
    }
    return { pending };
  }

  async #ask(pending: Pending): Promise<string | undefined> {
    const { confirm } = this.#options;
    if (!confirm) return "it needs confirmation, and there is nobody to ask";
    try {
      return (await confirm(pending)) === true ? undefined : "it was not confirmed";
    } catch (error) {
      return `it was not confirmed: ${messageOf(error)}`;
    }
  }

  async #carryOut(pending: Pending, refused: string | undefined, options: DispatchOptions): Promise<DispatchResult> {
    const { argv, cwd, decision } = pending;
    const refusal = refused ?? (options.signal?.aborted ? "it was aborted" : undefined);
    const fate = refusal ? `not run: ${refusal}` : decision.decision === "confirm" && "confirmed";
    const note = [options.note, fate].filter(Boolean).join("; ") || undefined;

    let started: number | undefined;
    try {
      started = (await this.#ledger?.appendDecision(decision, { argv, cwd, note }))?.seq;
    } catch (error) {
      return {
        ran: false,
        decision,
        refusal: refusal ?? messageOf(error),
        warnings: refusal ? [messageOf(error)] : [],
      };
    }
    if (refusal) return { ran: false, decision, refusal, warnings: [] };

    const maxOutputBytes =
      options.maxOutputBytes ?? this.#options.maxOutputBytes ?? DEFAULTS.limits.max_stdout_capture_bytes;
    const env = { ...process.env, PWD: cwd, ...options.env };
    const ended = await (typeof pending.command === "string"
      ? runProcess(["bash", "--norc", "-c", "--", pending.command], {
          ...options,
          cwd,
          maxOutputBytes,
          env: plainBash(env),
        })
      : runProcess(argv, { ...options, cwd, maxOutputBytes, env }));

    const { code, signal, notFound, timedOut, error } = ended.exit;
    const warnings: string[] = [];
    await this.#ledger
      ?.append({
        event: "outcome",
        argv,
        cwd,
        decision: decision.decision,
        note: describeExit(ended.exit),
        policy_hash: decision.policyHash,
        data: { decision_seq: started ?? null, code, signal, not_found: notFound, timed_out: timedOut },
      })
      .catch((failure) => warnings.push(`the outcome was not recorded: ${messageOf(failure)}`));
    return { ran: !error, decision, ...(error && { refusal: error }), ...ended, warnings };
  }
}

function plainBash(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !BASH_STARTUP.test(name)));
}
