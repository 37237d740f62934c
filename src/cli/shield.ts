import { stopWhenOutputFails } from "../system/output.ts";
import { main } from "./main.ts";

/** The entry of the bundle that holds every command. */
export function runCommand(args: readonly string[]): Promise<void> {
  stopWhenOutputFails();
  return main(args);
}
