/** Why a value could not be computed. It is returned, not thrown, because failing input is common. */
export class Fault {
  readonly cause: string;

  constructor(cause: string) {
    this.cause = cause;
  }
}

/** What was thrown, in words. */
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
