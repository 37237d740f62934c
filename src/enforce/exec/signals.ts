import { isatty } from "node:tty";

export interface Child {
  send(signal: NodeJS.Signals): void;
  /** In a process group of its own, which the terminal's signals do not reach. */
  readonly detached: boolean;
  /** It stands in for this process, which outlives a signal in order to record how the child ended. */
  readonly foreground: boolean;
}

const SIGNALS = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR2"] as const;

const children = new Set<Child>();

/** Passes this process's signals on to a child, until the returned function is called. */
export function relaySignals(child: Child): () => void {
  if (!child.detached && !child.foreground) return () => {};
  if (children.size === 0) listen("on");
  children.add(child);
  return () => {
    children.delete(child);
    if (children.size === 0) listen("off");
  };
}

function listen(change: "on" | "off"): void {
  for (const signal of SIGNALS) process[change](signal, relay);
  process[change]("exit", killAll);
}

function relay(signal: NodeJS.Signals): void {
  // Ctrl-C and Ctrl-\ go to the whole group; a second copy would read as a second key press.
  const isFromKeyboard = (signal === "SIGINT" || signal === "SIGQUIT") && [0, 1, 2].some(isatty);
  for (const child of children) if (child.detached || !isFromKeyboard) child.send(signal);
  if (process.listenerCount(signal) > 1 || [...children].some((child) => child.foreground)) return;
  // Listening has switched off the signal's usual effect on this process.
  listen("off");
  process.kill(process.pid, signal);
}

function killAll(): void {
  for (const child of children) if (child.detached) child.send("SIGKILL");
}
