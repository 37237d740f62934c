import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { Argument, type Command } from "commander";
import type { GuardOptions } from "../../enforce/config/guard.ts";
import { HOSTS, type HostName } from "../../enforce/hook/hosts.ts";
import { hookCommand, installHook, settingsPath } from "../../enforce/hook/install.ts";
import { runHook } from "../../enforce/hook/run.ts";
import { write, writeJson } from "../../system/output.ts";
import { withGuardOptions } from "../command-options.ts";

const host = (): Argument => new Argument("<host>", "the coding agent").choices(Object.keys(HOSTS));

const NEXT_STEP: Readonly<Partial<Record<HostName, string>>> = {
  codex: "Codex skips a hook until you trust it: open /hooks in Codex.",
};

export function define(command: Command): void {
  withGuardOptions(command)
    .description("Answer a coding agent's pre-tool hook: read its JSON on standard input, and judge the shell command.")
    .addArgument(host())
    .action((name: HostName, options: GuardOptions) => runHook(name, options));

  command
    .command("install")
    .description("add the hook to a coding agent's settings")
    .addArgument(host())
    .option("--project", "use the settings in this folder, not the user's")
    .option("--json", "print the result as JSON")
    .action(async (name: HostName, options: { project?: true; json?: true }) => {
      const [stray] = Object.keys(command.opts());
      if (stray) throw new Error(`the installed hook takes no --${stray}: set it in the configuration`);
      const path = settingsPath(name, options.project && resolve("."));
      const line = hookCommand([process.execPath, realpathSync(process.argv[1] as string), "hook", name]);
      const changed = installHook(name, path, line);
      if (options.json) return writeJson({ host: name, path, command: line, changed });
      await write(`${changed ? "Installed the hook in" : "The hook is already in"} ${path}\n`);
      if (changed) await write(`${NEXT_STEP[name] ?? "Restart the agent to pick it up."}\n`);
    });
}
