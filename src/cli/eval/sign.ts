import { attest, type Receipt } from "../../../runtime/ledger/index.ts";
import type { GuardResult, Ruleset } from "../../../runtime/types.ts";
import { anchor } from "../../../runtime/values/index.ts";

export type Signer = (verdict: GuardResult, text: string) => Promise<Receipt | undefined>;

export function asSent(text: string): unknown {
  try {
    return anchor(JSON.parse(text)).value;
  } catch {
    return text;
  }
}

/** Signs the value that was judged, or what was sent if it could not be repaired. */
export const signer =
  (ruleset: Ruleset, state: unknown, key: string): Signer =>
  async ({ repair, decision }, text) => {
    const receipt = await attest(ruleset, repair.ok ? repair.value : asSent(text), state, key);
    // `JSON.parse` accepts text that repair refuses, such as a repeated key; no receipt may then say otherwise.
    return receipt.decision === decision ? receipt : undefined;
  };
