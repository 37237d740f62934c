import { isatty } from "node:tty";

interface Child {
  send(signal: NodeJS.Signals): void;
  /** In a process group of its own, which the terminal's signals do not reach. */
  readonly detached: boolean;
  /** It stands in for this process, which outlives a signal in order to record how the child ended. */
  readonly foreground: boolean;
}

/** Each of these would end this process, and leave the child behind with no record of its end. */
const FATAL = [
  ...["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR2", "SIGABRT"],
  ...["SIGALRM", "SIGVTALRM", "SIGXCPU", "SIGIO", "SIGPWR", "SIGSTKFLT"],
];
const HARMLESS = ["SIGWINCH", "SIGCONT"];

/** A terminal sends these to its whole group; a second copy would read as a second key press. */
const FROM_TERMINAL = ["SIGINT", "SIGQUIT", "SIGWINCH"];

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
  for (const signal of [...FATAL, ...HARMLESS]) process[change](signal, relay);
  // SIGUSR1 belongs to Node's debugger, unless the host has taken it over as the `shield` command does.
  if (process.listenerCount("SIGUSR1") > 0) process[change]("SIGUSR1", relay);
  process[change]("exit", killAll);
}

function relay(signal: NodeJS.Signals): void {
  const isFromTerminal = FROM_TERMINAL.includes(signal) && [0, 1, 2].some(isatty);
  for (const child of children) if (child.detached || !isFromTerminal) child.send(signal);
  if (!FATAL.includes(signal)) return;
  if (process.listenerCount(signal) > 1 || [...children].some((child) => child.foreground)) return;
  // Listening has switched off the signal's usual effect on this process.
  listen("off");
  process.kill(process.pid, signal);
}

function killAll(): void {
  for (const child of children) if (child.detached) child.send("SIGKILL");
}
