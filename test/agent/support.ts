import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Agent, type Answered, type Ending, Session, type SessionEvent } from "../../runtime/index.ts";
import { compile } from "../../src/library/compile.ts";

export const SUPPORT = readFileSync(join(import.meta.dirname, "fixtures/support.shield"), "utf8");

export const agentIn = (source: string, name = "a"): Agent => compile(source)[name] as unknown as Agent;

/** A conversation whose events go through JSON, as they do in any store. */
export class Talk {
  readonly log: SessionEvent[] = [];
  session = new Session();
  now = 1_000_000;
  agent: Agent;
  state: unknown;

  constructor(agent: Agent | string, state?: unknown) {
    this.agent = typeof agent === "string" ? agentIn(agent) : agent;
    this.state = state;
  }

  take<Answer>({ answer, events }: Answered<Answer>): Answer {
    for (const event of JSON.parse(JSON.stringify(events))) {
      this.log.push(event);
      this.session.apply(event);
    }
    return answer;
  }

  user(text: string) {
    this.take(this.agent.user(this.session, { text, now: this.now }));
  }

  admit(tool: string, args: unknown = {}, options = {}) {
    const { state, now } = this;
    return this.take(this.agent.admit(this.session, { tool, arguments: args, state, now, ...options }));
  }

  approve(id: string) {
    return this.take(this.agent.approve(this.session, { id, state: this.state, now: this.now }));
  }

  settle(id: string, ending: Ending) {
    return this.take(this.agent.settle(this.session, { id, ...ending, now: this.now }));
  }

  /** A call that is allowed and returns. */
  run(tool: string, args: unknown = {}, result: unknown = "ok") {
    const verdict = this.admit(tool, args);
    if (!verdict.valid) throw new Error(verdict.feedback);
    return this.settle(verdict.id, { result });
  }
}
