import type { Command } from "commander";
import { refuseInsideAgent } from "../../enforce/hook/approvals.ts";
import { FILE_HELP, openLedger } from "./audit.ts";

export function define(command: Command): void {
  command
    .description("Show decisions and their reasons as they are made, and approve or reject the calls that wait.")
    .argument("[file]", FILE_HELP)
    .action(async (file: string | undefined) => {
      refuseInsideAgent();
      if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === "dumb") {
        throw new Error("watch needs a terminal; `shield audit` and `shield approve` work without one");
      }
      const { path } = await openLedger(file);
      const { watch } = await import("../watch/screen.ts");
      await watch(path);
    });
}
