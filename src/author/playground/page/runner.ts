import type { Engine } from "../engine/engine.ts";

export type Method = keyof Engine;

export interface Question {
  readonly method: Method;
  readonly args: readonly unknown[];
}

export interface Reply<Answer = unknown> {
  readonly answer?: Answer;
  readonly error?: string;
}

interface Job extends Question {
  /** With nothing, if a later question took its place. */
  readonly finish: (reply?: Reply) => void;
}

/** After this long, work on a text that has since been edited is not worth waiting for. */
const PATIENCE_MS = 1000;
const LIMIT_SECONDS = 20;

/** An engine in a worker. It answers one question at a time, and only the latest of each kind. */
export class Runner {
  readonly #waiting = new Map<Method, Job>();
  #worker: Worker | undefined;
  #isReady = false;
  #running: { readonly job: Job; readonly since: number; readonly watch: number } | undefined;

  constructor() {
    this.#start();
  }

  ask<Name extends Method>(
    method: Name,
    ...args: Parameters<Engine[Name]>
  ): Promise<Reply<ReturnType<Engine[Name]>> | undefined> {
    return new Promise((finish) => {
      this.#waiting.get(method)?.finish();
      this.#waiting.set(method, { method, args, finish: finish as Job["finish"] });
      if (!this.#worker) this.#start();
      this.#next();
    });
  }

  stop(): void {
    if (this.#running) this.#abandon({ error: "Stopped. It runs again at the next edit." });
  }

  #start(): void {
    this.#isReady = false;
    this.#worker = new Worker("worker.js");
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      this.#isReady = true;
      this.#finish(data);
      this.#next();
    };
    this.#worker.onerror = () => {
      const reply = { error: "The compiler could not be loaded. If you ran `shield playground`, is it still running?" };
      this.#worker?.terminate();
      this.#worker = undefined;
      this.#finish(reply);
      for (const job of this.#waiting.values()) job.finish(reply);
      this.#waiting.clear();
    };
  }

  #next(): void {
    const [job] = this.#waiting.values();
    if (!job || !this.#isReady || this.#running) return;
    this.#waiting.delete(job.method);
    this.#running = { job, since: performance.now(), watch: window.setInterval(() => this.#watch(), 100) };
    this.#worker?.postMessage({ method: job.method, args: job.args } satisfies Question);
  }

  #watch(): void {
    if (!this.#running) return;
    const elapsed = performance.now() - this.#running.since;
    if (elapsed > PATIENCE_MS && this.#waiting.has(this.#running.job.method)) this.#abandon();
    else if (elapsed > LIMIT_SECONDS * 1000) this.#abandon({ error: `Stopped after ${LIMIT_SECONDS} seconds.` });
  }

  #finish(reply?: Reply): void {
    clearInterval(this.#running?.watch);
    this.#running?.job.finish(reply);
    this.#running = undefined;
  }

  #abandon(reply?: Reply): void {
    this.#worker?.terminate();
    this.#finish(reply);
    this.#start();
  }
}

/** Gives the result. Nothing else is asked of it, so that no keystroke waits for a test or a hover. */
export const judge = new Runner();
export const assistant = new Runner();
