import { isObject } from "../json.ts";
import type { Outcome, Ruleset } from "../types.ts";
import { anchor, canonical } from "../values/index.ts";
import { snapshot } from "../values/snapshot.ts";
import { fromBase64, importKey, type Key, toBase64 } from "./keys.ts";

const FORMAT = "shieldlang-receipt";
const VERSION = 1;

/** What a ruleset decided about one proposal and one state. */
interface Claims {
  readonly ruleset: string;
  readonly policyHash: string;
  readonly stateHash: string;
  readonly proposalHash: string;
  readonly decision: Outcome;
}

export interface Receipt extends Claims {
  readonly format: typeof FORMAT;
  readonly version: typeof VERSION;
  /** Ed25519, in base64, over the canonical JSON of all the other fields. */
  readonly signature: string;
}

type Validator = Pick<Ruleset, "name" | "validate">;

/** What a receipt was made from. */
export interface ReceiptInputs {
  readonly ruleset: Validator;
  readonly proposal: unknown;
  readonly state?: unknown;
}

/** Validates the proposal and signs the decision, whichever it is. */
export async function attest(ruleset: Validator, proposal: unknown, state: unknown, privateKey: Key): Promise<Receipt> {
  const content = { format: FORMAT, version: VERSION, ...judge({ ruleset, proposal, state }) } as const;
  const signature = await crypto.subtle.sign("Ed25519", await importKey(privateKey, "private"), signedBytes(content));
  return { ...content, signature: toBase64(signature) };
}

/** True if the key signed this receipt and, given the inputs, if judging them again gives the same. */
export async function verifyReceipt(receipt: unknown, publicKey: Key, inputs?: ReceiptInputs): Promise<boolean> {
  return (await receiptProblem(receipt, publicKey, inputs)) === undefined;
}

/** Why `verifyReceipt` would be false. */
export async function receiptProblem(
  receipt: unknown,
  publicKey: Key,
  inputs?: ReceiptInputs,
): Promise<string | undefined> {
  const replayed = inputs && judge(inputs);
  const copy = isObject(receipt) ? { ...receipt } : {};
  const key = await importKey(publicKey, "public");
  const { signature, ...content } = copy;
  if (content.format !== FORMAT) return "this is not a shieldlang receipt";
  if (content.version !== VERSION)
    return `the receipt's version is not ${VERSION}, the only one that this shieldlang knows`;
  const isSigned =
    typeof signature === "string" &&
    /^[A-Za-z0-9+/]{85}[AQgw]==$/.test(signature) &&
    Object.entries(content).every(([name, value]) => name === "version" || typeof value === "string") &&
    (await crypto.subtle.verify("Ed25519", key, fromBase64(signature), signedBytes(content)));
  if (!isSigned) return "the signature does not match: the receipt was changed, or signed with another key";
  for (const [name, value] of Object.entries(replayed ?? {})) {
    if (content[name] !== value) return `the receipt's ${name} is ${content[name]}, but these inputs give ${value}`;
  }
  return undefined;
}

/** The proposal is copied first, so that what is hashed is what was judged. `validate` does so for the state. */
function judge({ ruleset, proposal, state }: ReceiptInputs): Claims {
  if (typeof ruleset?.validate !== "function") throw new TypeError("a receipt needs a ruleset, such as policy.dosing");
  const copy = anchor(snapshot(proposal, "proposal"));
  const { policyHash, stateHash, decision } = ruleset.validate(copy.value, state as never);
  return { ruleset: ruleset.name, policyHash, stateHash, proposalHash: copy.hash, decision };
}

const signedBytes = (content: object): Uint8Array<ArrayBuffer> =>
  new TextEncoder().encode(canonical(content)) as Uint8Array<ArrayBuffer>;
