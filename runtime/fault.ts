/** Why a value could not be computed. It is returned, not thrown, because failing input is common. */
export class Fault {
  /** Safe to show to the model. */
  readonly cause: string;
  /** For the host alone, such as what its own function threw. */
  readonly detail: string | undefined;

  constructor(cause: string, detail?: string) {
    this.cause = cause;
    this.detail = detail;
  }
}

/** What was thrown, in words. */
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
