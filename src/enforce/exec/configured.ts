import { type Guard, type GuardOptions, loadGuard, printNotices } from "../config/guard.ts";
import { configuredLedger } from "../ledger/ledger.ts";
import { Dispatcher, type DispatcherOptions } from "./dispatcher.ts";
import { configuredPlugins } from "./plugins.ts";

type HostOptions = Pick<DispatcherOptions, "confirm" | "plugins">;

/** A dispatcher with a guard's policy, and the plugins, hooks, ledger and limits of its configuration. */
export async function dispatcherFor(guard: Guard, { confirm, plugins }: HostOptions = {}): Promise<Dispatcher> {
  return new Dispatcher({
    policy: guard,
    cwd: guard.cwd,
    confirm,
    plugins: await configuredPlugins(guard.config, plugins),
    ledger: configuredLedger(guard.config) ?? false,
    maxOutputBytes: guard.config.limits.max_stdout_capture_bytes,
  });
}

/** The dispatcher that `shield run` would use. Notices about the configuration go to stderr. */
export async function loadDispatcher(options: GuardOptions & HostOptions = {}): Promise<Dispatcher> {
  const guard = await loadGuard(options);
  printNotices(guard);
  return dispatcherFor(guard, options);
}
