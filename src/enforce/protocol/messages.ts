/** The JSON that crosses to a WebAssembly module or to `shield serve`. docs/protocol.md describes it for hosts. */
export interface Request {
  /** `NAME.METHOD` of one of the policy's exports; or `describe`, `anchor`, `release` or `end`. */
  readonly call: string;
  /** The proposal, model output, command, message or tool's arguments. */
  readonly input?: unknown;
  readonly state?: unknown;
  /** In place of `state`: the number that an `anchor` call gave. */
  readonly anchor?: number;
  readonly options?: unknown;
  readonly session?: string;
  readonly tool?: string;
  readonly id?: string;
  readonly result?: unknown;
  readonly error?: unknown;
  /** Milliseconds since 1970. */
  readonly now?: number;
}

export interface Failure {
  readonly code:
    | "bad-request"
    | "out-of-memory"
    | "out-of-stack"
    | "too-many"
    | "unavailable"
    | "too-large"
    | "unauthorized"
    | "forbidden"
    | "not-found";
  readonly message: string;
}

export type Reply = { readonly result: unknown } | { readonly error: Failure };

export interface Export {
  readonly kind: "ruleset" | "contract" | "commands" | "agent";
  readonly name: string;
  readonly policyHash: string;
}

/** The result of `describe`. */
export interface Description {
  readonly abi: number;
  readonly exports: readonly Export[];
}

/** Goes up whenever a host would have to change. */
export const ABI = 1;

export const success = (result: unknown): string => `{"result":${JSON.stringify(result)}}`;

export const failure = (code: Failure["code"], message: string): string => JSON.stringify({ error: { code, message } });

/** The reply to a request that cannot be read, or could be read only by changing it. */
export const unreadable = (cause: string): string => failure("bad-request", `The request cannot be used: ${cause}`);
