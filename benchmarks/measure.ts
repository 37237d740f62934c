import { spawnSync } from "node:child_process";

/** Called with a counter, so that it can go through varied inputs. */
export type Contender = (iteration: number) => unknown;

type Loop = (contender: Contender, from: number, to: number) => unknown;

const BATCH_MS = 1.5;
const ROUNDS = 61;

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

let loops = 0;

/** Each contender gets its own loop, since one that called them all could be optimised for none. */
const newLoop = (): Loop =>
  new Function(
    "run",
    "from",
    "to",
    `let kept; for (let i = from; i < to; i++) kept = run(i) || kept; return kept; // ${loops++}`,
  ) as Loop;

/** Nanoseconds per call: the median of batches that take turns, so that noise falls on all contenders alike. */
export function compare<Name extends string>(
  contenders: Record<Name, Contender>,
  warmUpMs = 300,
  rounds = ROUNDS,
): Record<Name, number> {
  const runners = Object.entries<Contender>(contenders).map(([name, contender]) => {
    const loop = newLoop();
    let [done, calls] = [0, 1];
    const batch = (): number => {
      const start = performance.now();
      loop(contender, done, done + calls);
      const elapsed = performance.now() - start;
      done = (done + calls) % 2 ** 24;
      const perCall = (elapsed * 1e6) / calls;
      calls = Math.max(1, Math.min(calls * 4, Math.round((calls * BATCH_MS) / elapsed)));
      return perCall;
    };
    for (const start = performance.now(); performance.now() - start < warmUpMs; ) batch();
    return { name, batch, times: [] as number[] };
  });
  for (let round = 0; round < rounds; round++) for (const { batch, times } of runners) times.push(batch());
  return Object.fromEntries(runners.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

export interface Process {
  /** The arguments to `node`. */
  readonly args: readonly string[];
  readonly input?: string;
  readonly cwd?: string;
  readonly env?: NodeJS.ProcessEnv;
}

/** Milliseconds per whole Node process: the median of runs that take turns, after one to fill caches. */
export function timeProcesses<Name extends string>(processes: Record<Name, Process>, runs = 21): Record<Name, number> {
  const runners = Object.entries<Process>(processes).map(([name, process]) => ({
    name,
    process,
    times: [] as number[],
  }));
  for (let run = 0; run <= runs; run++) {
    for (const {
      process: { args, env = process.env, ...options },
      times,
    } of runners) {
      const start = performance.now();
      // Loading extra certificates would add the same large cost to every process, and flatter each ratio.
      spawnSync(process.execPath, args, {
        ...options,
        env: { ...env, NODE_EXTRA_CA_CERTS: undefined },
        maxBuffer: 2 ** 30,
      });
      if (run > 0) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(runners.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

const cell = (value: string | number): string =>
  typeof value === "string" ? value : value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

/** A Markdown table. Numbers keep three significant digits. */
export const table = (header: readonly string[], rows: readonly (readonly (string | number)[])[]): string =>
  [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |\n`).join("");
