import type { Verdict } from "../types.ts";
import { Anchor } from "../values/anchor.ts";

/** A verdict that does not yet say what it was judged against. */
export type Judgement = Omit<Verdict, "stateHash" | "policyHash">;

export type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

/** Not a private field, which a framework's proxy of the verdict could not reach. */
const STATE = Symbol("state");

const LAZY_HASH: PropertyDescriptor = {
  enumerable: true,
  get(this: { readonly [STATE]: Anchor }) {
    return this[STATE].hash;
  },
};

/** Hashing a state costs far more than judging, and few callers look, so the hash is worked out when it is read. */
export function stamp(judgement: Judgement, state: Anchor | undefined, policyHash: string): Writable<Verdict> {
  // Naming the fields is many times quicker than a spread.
  const { decision, valid, failed, errors, warnings, results, feedback, details } = judgement;
  let verdict: Writable<Verdict>;
  if (!state || Anchor.isWorthHashing(state)) {
    const stateHash = state?.hash ?? "";
    verdict = { decision, valid, failed, errors, warnings, results, feedback, stateHash, policyHash };
  } else {
    verdict = { decision, valid, failed, errors, warnings, results, feedback } as Writable<Verdict>;
    Object.defineProperty(verdict, STATE, { value: state });
    Object.defineProperty(verdict, "stateHash", LAZY_HASH).policyHash = policyHash;
  }
  if (details) verdict.details = details;
  return verdict;
}
