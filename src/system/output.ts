import { messageOf } from "./errors.ts";
import { EXIT } from "./exit.ts";

export function printError(error: unknown): void {
  process.stderr.write(`shield: ${messageOf(error)}\n`);
}

/** Writes to standard output, and waits until the reader has taken it. */
export function write(text: string | Uint8Array): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}

export const writeJson = (value: unknown): Promise<void> => write(`${JSON.stringify(value, null, 2)}\n`);

/** Ends the process when its output has nowhere to go. A reader that has seen enough, such as `head`, is no error. */
export function stopWhenOutputFails(): void {
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") printError(`cannot write the output: ${error.message}`);
    // A command that had not yet settled on a code must not end as accepted.
    process.exit(error.code === "EPIPE" ? (process.exitCode ?? EXIT.error) : EXIT.error);
  });
}
