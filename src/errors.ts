export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** An error that says what was being done, then why it failed. */
export const explained = (context: string, cause: unknown): Error =>
  new Error(`${context}: ${messageOf(cause)}`, { cause });
