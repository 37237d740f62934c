import { messageOf } from "../../runtime/fault.ts";

export { messageOf };

/** An error that says what was being done, then why it failed. */
export const explained = (context: string, cause: unknown): Error =>
  new Error(`${context}: ${messageOf(cause)}`, { cause });
