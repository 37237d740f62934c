import { createContext, Script } from "node:vm";

/** `vm` is the one way to end synchronous work from outside. The work itself runs in this context, as it is. */
const RUN = new Script("work()");
const sandbox = createContext({ work: undefined });

/** The time that a run, or a part of it, may take. */
export class Budget {
  readonly #end: number;
  readonly #whole: Budget;
  /** Tells the user what is being done. */
  readonly report: (activity: string) => void;

  constructor(milliseconds: number, report: Budget["report"] = () => {}, whole?: Budget) {
    this.#end = performance.now() + milliseconds;
    this.report = report;
    this.#whole = whole ?? this;
  }

  get left(): number {
    return Math.max(0, this.#end - performance.now());
  }

  /** For one of so many tasks. Most need little, so each may take twice its share. */
  share(tasks: number, name: string): Budget {
    return new Budget((2 * this.left) / (tasks + 1), (activity) => this.report(`${name}: ${activity}`), this.#whole);
  }

  /** Does the work, unless the whole run's time ends first, or the limit. */
  within<Result>(work: () => Result, limit = Infinity): Result | undefined {
    const timeout = Math.ceil(Math.min(this.#whole.left, limit));
    if (timeout === 0) return undefined;
    try {
      sandbox.work = work;
      return RUN.runInContext(sandbox, { timeout });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
      throw error;
    }
  }
}
