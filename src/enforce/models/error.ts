export type LlmErrorCode =
  | "disabled"
  | "misconfigured"
  | "remote-not-allowed"
  | "too-large"
  | "unreachable"
  | "timeout"
  | "unauthorized"
  | "forbidden"
  | "model-missing"
  | "rate-limited"
  | "server-error"
  | "refused"
  | "cut-off"
  | "bad-reply";

/** Why a model gave no usable answer. It has no `cause`, because a client's own errors can carry the API key. */
export class LlmError extends Error {
  override readonly name = "LlmError";
  readonly code: LlmErrorCode;

  constructor(code: LlmErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
