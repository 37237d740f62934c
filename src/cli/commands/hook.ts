import { homedir } from "node:os";
import { resolve } from "node:path";
import { Argument, type Command } from "commander";
import { type GuardOptions, loadGuard } from "../../enforce/config/guard.ts";
import { projectRoot } from "../../enforce/config/load.ts";
import { HOST_NAMES, HOSTS, type HostName } from "../../enforce/hook/hosts/index.ts";
import { installedHook, installHook, settingsPath, switchedOffIn, uninstallHook } from "../../enforce/hook/install.ts";
import { hookCommand, launcher } from "../../enforce/hook/launch.ts";
import { runHook } from "../../enforce/hook/run.ts";
import { probe } from "../../enforce/hook/status.ts";
import { messageOf } from "../../system/errors.ts";
import { EXIT } from "../../system/exit.ts";
import { write, writeJson } from "../../system/output.ts";
import { withGuardOptions } from "../command-options.ts";

interface Options {
  readonly project?: true;
  readonly json?: true;
}

const host = (name = "<host>"): Argument => new Argument(name, "the coding agent").choices(HOST_NAMES);

export function define(command: Command): void {
  withGuardOptions(command)
    .description("Answer a coding agent's hook: read its JSON on standard input, and judge the tool call.")
    .addArgument(host())
    .action((name: HostName, options: GuardOptions) => runHook(name, options));

  const subcommand = (name: string, description: string, argument: Argument): Command =>
    command
      .command(name)
      .description(description)
      .addArgument(argument)
      .option("--project", "use the settings in this folder, not the user's")
      .option("--json", "print the result as JSON")
      .hook("preAction", () => {
        const [stray] = Object.keys(command.opts());
        if (stray) throw new Error(`the installed hook takes no --${stray}: set it in the configuration`);
      });

  subcommand("install", "add the hook to a coding agent's settings", host()).action(install);
  subcommand("uninstall", "take the hook out of a coding agent's settings", host()).action(uninstall);
  subcommand("status", "run each installed hook on a call that it must block", host("[host]")).action(status);
}

async function install(name: HostName, { project, json }: Options): Promise<void> {
  const path = settingsPath(name, project && resolve("."));
  const start = launcher();
  const changed = installHook(name, path, start);
  if (json) return writeJson({ host: name, path, command: hookCommand([...start, "hook", name]), changed });
  await write(`${changed ? "Installed the hook in" : "The hook is already in"} ${path}\n`);
  if (changed) await write(`${HOSTS[name].settings.nextStep ?? "Restart the agent to pick it up."}\n`);
}

async function uninstall(name: HostName, { project, json }: Options): Promise<void> {
  const path = settingsPath(name, project && resolve("."));
  const changed = uninstallHook(name, path);
  if (json) return writeJson({ host: name, path, changed });
  await write(`${changed ? "Removed the hook from" : "The hook is not in"} ${path}\n`);
}

async function status(only: HostName | undefined, { project, json }: Options): Promise<void> {
  const here = [...new Set([resolve("."), projectRoot(resolve("."))])].filter((folder) => folder !== homedir());
  const hooks = (only ? [only] : HOST_NAMES).flatMap((name) =>
    (project ? here : [undefined, ...here]).flatMap((folder) => statusOf(name, settingsPath(name, folder)) ?? []),
  );
  const problem = await loadGuard().then(
    () => undefined,
    (error) => `the configuration here blocks every call: ${messageOf(error)}`,
  );
  const ok = hooks.length > 0 && hooks.every((hook) => hook.ok) && !problem;
  process.exitCode = ok ? EXIT.allow : EXIT.deny;
  if (json) return writeJson({ ok, hooks, problem });

  const lines = hooks.flatMap(({ host: name, path, faults }) => [
    `${name}: ${faults.length > 0 ? "broken" : "ok, it blocked a test call"} (${path})`,
    ...[...faults, HOSTS[name].settings.nextStep ?? []].flat().map((line) => `  ${line}`),
    ...(faults.length > 0
      ? [`  To mend it: shield hook install ${name}${path === settingsPath(name) ? "" : " --project"}`]
      : []),
  ]);
  if (hooks.length === 0) lines.push(`The hook is not installed: shield hook install ${only ?? HOST_NAMES.join("|")}`);
  await write(`${[...lines, ...(problem ? [problem] : [])].join("\n")}\n`);
}

function statusOf(
  name: HostName,
  path: string,
): { host: HostName; path: string; ok: boolean; faults: string[] } | undefined {
  let faults: string[];
  try {
    const installed = installedHook(name, path);
    if (!installed) return undefined;
    const failure = installed.argv && probe(name, installed.argv);
    const all = [...installed.faults, ...switchedOffIn(name, projectRoot(resolve("."))), ...(failure ? [failure] : [])];
    faults = [...new Set(all)];
  } catch (error) {
    faults = [messageOf(error)];
  }
  return { host: name, path, ok: faults.length === 0, faults };
}
