import type { GuardResult, Ruleset } from "../../../runtime/types.ts";
import { type Anchor, anchor } from "../../../runtime/values/index.ts";

export interface Attempt<Proposal> {
  readonly prompt: string;
  readonly reply: string;
  readonly verdict: GuardResult<Proposal>;
}

export interface CorrectionOptions<Proposal, State> {
  readonly ruleset: Pick<Ruleset<Proposal, State>, "guard">;
  readonly state?: State | Anchor<State>;
  readonly prompt: string;
  readonly model: (prompt: string) => Promise<string>;
  /** How many times the model is asked in all. The default is 3. */
  readonly maxAttempts?: number;
  /** Asked about a proposal that needs confirmation. Only `true` accepts it. */
  readonly approve?: (verdict: GuardResult<Proposal>) => boolean | Promise<boolean>;
}

export type Correction<Proposal> = { readonly attempts: readonly Attempt<Proposal>[] } & (
  | { readonly accepted: true; readonly value: Proposal }
  | { readonly accepted: false; readonly value?: undefined; readonly decision: "confirm" | "deny" }
);

/** Asks the model until the ruleset accepts its proposal, telling it each time what was wrong. */
export async function correctionLoop<Proposal, State>(
  options: CorrectionOptions<Proposal, State>,
): Promise<Correction<Proposal>> {
  const { ruleset, model, approve, maxAttempts = 3 } = options;
  if (!Number.isInteger(maxAttempts) || maxAttempts < 1) {
    throw new RangeError(`maxAttempts must be a whole number of at least 1, not ${maxAttempts}`);
  }
  const state = options.state === undefined ? undefined : anchor<State>(options.state);
  const attempts: Attempt<Proposal>[] = [];
  let prompt = options.prompt;
  while (attempts.length < maxAttempts) {
    const reply = await model(prompt);
    if (typeof reply !== "string") throw new TypeError(`the model must resolve to text, not ${typeof reply}`);
    const verdict = ruleset.guard(reply, state);
    attempts.push({ prompt, reply, verdict });
    if (verdict.decision === "allow" || (verdict.decision === "confirm" && (await approve?.(verdict)) === true)) {
      return { accepted: true, value: verdict.value as Proposal, attempts };
    }
    // Asking again would coach the model in how to stay just under the need for approval.
    if (verdict.decision === "confirm") return { accepted: false, decision: "confirm", attempts };
    prompt = `${prompt}\n\nYou answered:\n${reply}\n\n${verdict.feedback}`;
  }
  return { accepted: false, decision: "deny", attempts };
}
