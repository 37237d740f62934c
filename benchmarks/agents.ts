// The agent engine in memory: `admit` plus `settle`, and opening a long log.
import { compile } from "../dist/index.js";
import { type Agent, type Answered, anchor, Session, type SessionEvent } from "../dist/runtime.js";
import { compare, table } from "./measure.ts";

const agent = compile(`
contract Refund { order_id: string, amount: number @min(0), reason: string, notify: string }
contract Desk { orders: map<{ user_id: string, total: number }> }
agent desk(state: Desk) {
  rule pace { require len(session.recent(1m).calls()) < 1000 }
  tool find_user { marks personal  after { trusts result } }
  tool refund(call: Refund) {
    gate rule logged_in { require session.succeeded("find_user").any(c => c.result == state.orders[call.order_id].user_id) }
    rule cap { require session.recent(1d).calls("refund").map(c => c.arguments.amount).sum() + call.amount <= 1e9 }
    rule per_order { require session.calls("refund").count(c => c.arguments.order_id == call.order_id) < 1e9 }
    rule known_address { when session.marked("personal") require session.trusts(call.notify) }
  }
  tool note(call: Refund) { rule small { require call.amount <= 500 } }
}`).desk as unknown as Agent;

const USERS = 3;
const deskOf = (orders: number) =>
  anchor({
    orders: Object.fromEntries(
      Array.from({ length: orders }, (_, at) => [`order-${at}`, { user_id: `user-${at % USERS}`, total: at + 0.5 }]),
    ),
  });
const [SMALL, LARGE] = [deskOf(50), deskOf(60_000)];

const texts = Array.from({ length: 50 }, (_, at) =>
  JSON.stringify({
    order_id: `order-${at}`,
    amount: at + 0.99,
    reason: "The parcel arrived damaged",
    notify: `customer${at % USERS}@example.com`,
  }),
);
const calls = texts.map((text) => JSON.parse(text));

class Conversation {
  readonly session = new Session();
  readonly log: SessionEvent[] = [];
  readonly #state: unknown;
  #now = 0;

  constructor(earlierCalls: number, state: unknown) {
    this.#state = state;
    for (let user = 0; user < USERS; user++) {
      this.#take(agent.user(this.session, { text: `Tell customer${user}@example.com about it`, now: 0 }));
      this.call("find_user", 0, `user-${user}`);
    }
    for (let at = USERS; at < earlierCalls; at++) {
      if (at % 10 === 0) this.#take(agent.user(this.session, { text: `Now refund order-${at}`, now: this.#now }));
      this.call("refund", at);
    }
  }

  call(tool: string, at: number, result = "done"): void {
    this.#now += 1000;
    const now = this.#now;
    const verdict = this.#take(agent.admit(this.session, { tool, arguments: calls[at % 50], state: this.#state, now }));
    if (!verdict.valid) throw new Error(verdict.feedback);
    this.#take(agent.settle(this.session, { id: verdict.id, result, now }));
  }

  #take<Answer>({ answer, events }: Answered<Answer>): Answer {
    for (const event of events) {
      this.session.apply(event);
      this.log.push(event);
    }
    return answer;
  }
}

/** Microseconds a call: the median over fresh conversations, each timed on the calls that follow its earlier ones. */
function timeAfter(cases: readonly (readonly [tool: string, earlierCalls: number, state: unknown])[]): number[] {
  const [ROUNDS, TIMED] = [21, 100];
  const times = cases.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, [tool, earlierCalls, state]] of cases.entries()) {
      const conversation = new Conversation(earlierCalls, state);
      const start = performance.now();
      for (let call = 0; call < TIMED; call++) conversation.call(tool, call);
      times[at]?.push(((performance.now() - start) * 1000) / TIMED);
    }
  }
  return times.map((each) => each.toSorted((a, b) => a - b)[ROUNDS >> 1] as number);
}

const CASES = {
  "Two rules, after 10 calls": ["note", 10, SMALL],
  "Five rules on the session, after 10 calls": ["refund", 10, SMALL],
  "The same after 10,000 calls": ["refund", 10_000, SMALL],
  "The same after 10 calls, beside a 3 MB state": ["refund", 10, LARGE],
} as const;
const times = timeAfter(Object.values(CASES));
const parse = compare({ parse: (at) => JSON.parse(texts[at % 50] as string) }).parse / 1000;
console.log(
  table(
    ["admit + settle", "µs", "× JSON.parse of the arguments"],
    Object.keys(CASES).map((name, at) => [name, times[at] as number, (times[at] as number) / parse]),
  ),
);

const lines = new Conversation(10_000, SMALL).log.map((event) => JSON.stringify(event));
const read = (): SessionEvent[] => lines.map((line) => JSON.parse(line));
const opening = compare({
  "JSON.parse of its lines": read,
  "Opening it and judging one call": () =>
    agent.admit(new Session(read()), { tool: "refund", arguments: calls[0], state: SMALL, now: 1e7 }),
});
console.log(
  table(
    ["A log of 10,000 calls", "ms"],
    Object.entries(opening).map(([name, time]) => [name, time / 1e6]),
  ),
);
