/** The JSON that crosses the WebAssembly boundary. docs/wasm.md describes it for hosts. */
export interface Request {
  /** `NAME.METHOD` of a ruleset, contract or command policy; or `describe`, `anchor` or `release`. */
  readonly call: string;
  /** The proposal, model output or command. */
  readonly input?: unknown;
  readonly state?: unknown;
  /** In place of `state`: the number that an `anchor` call gave. */
  readonly anchor?: number;
  readonly options?: unknown;
}

export interface Failure {
  readonly code: "bad-request" | "out-of-memory" | "out-of-stack";
  readonly message: string;
}

export type Reply = { readonly result: unknown } | { readonly error: Failure };

export interface Export {
  readonly kind: "ruleset" | "contract" | "commands";
  readonly name: string;
  readonly policyHash: string;
}

/** The result of `describe`. */
export interface Description {
  readonly abi: number;
  readonly exports: readonly Export[];
}

/** Goes up whenever a host would have to change. */
export const WASM_ABI = 1;
