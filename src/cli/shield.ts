import { main } from "./main.ts";
import { stopWhenOutputFails } from "./output.ts";

/** The entry of the bundle that holds every command. */
export function runCommand(args: readonly string[]): Promise<void> {
  stopWhenOutputFails();
  return main(args);
}
