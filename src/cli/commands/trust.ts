import { resolve } from "node:path";
import type { Command } from "commander";
import { escapeControls } from "../../../runtime/values/index.ts";
import { PROJECT_FILE, projectFilesFrom, readProjectFile } from "../../enforce/config/load.ts";
import { recordTrust, revokeTrust } from "../../enforce/config/trust.ts";
import { write, writeJson } from "../../system/output.ts";

export function define(command: Command): void {
  command
    .description(
      `Let the nearest ${PROJECT_FILE} loosen decisions and run code, for as long as it and what it loads stay the same.`,
    )
    .argument("[folder]", "where to start looking", ".")
    .option("--revoke", "take the trust back")
    .option("--json", "print the result as JSON")
    .action(async (folder: string, options: { revoke?: true; json?: true }) => {
      const [path] = projectFilesFrom(folder);
      if (!path) throw new Error(`there is no ${PROJECT_FILE} in ${resolve(folder)} or above it`);
      if (options.revoke) {
        const text = `${path} ${revokeTrust(path) ? "is no longer" : "was not"} trusted\n`;
        return options.json ? writeJson({ path, trusted: false }) : write(text);
      }
      const files = await recordTrust(readProjectFile(path));
      if (options.json) return writeJson({ path, trusted: true, files });
      await write(
        `Trusted ${path} until one of these changes:\n${files.map((file) => `  ${escapeControls(file)}\n`).join("")}`,
      );
    });
}
