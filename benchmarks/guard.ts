// What `toolGuard` costs for each call: in memory, late in a session, beside a large state, and on the file store.
import { closeSync, fdatasyncSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { table } from "./measure.ts";

const dist = (entry: string) => import(new URL(`../dist/${entry}.js`, import.meta.url).href);
const [{ compile, anchor }, { toolGuard, memoryStore }, { fileStore }] = await Promise.all(
  ["index", "llm", "exec"].map(dist),
);

const policy = compile(`
  contract Refund { order_id: string  amount: number @min(0.01)  reason: "damaged" | "late" | "other"  note: string }
  contract Desk { limit: number  orders: map<{ total: number  status: string }> }

  agent support(state: Desk) {
    tool login {}
    tool refund(call: Refund) {
      gate rule logged_in { require len(session.succeeded("login")) > 0 }
      rule limit { require call.amount <= state.limit }
      rule once { require not session.calls("refund").any(c => c.arguments.order_id == call.order_id) }
      rule daily_cap {
        require session.recent(1d).calls("refund").map(c => c.arguments.amount).sum() + call.amount <= 1000000000
      }
    }
  }
  ruleset refund(call: Refund, state: Desk) { rule limit { require call.amount <= state.limit } }
`);

const order = (index: number) => [`order-${index}`, { total: index + 0.5, status: "delivered" }];
const small = anchor({ limit: 500, orders: {} });
const large = anchor({ limit: 500, orders: Object.fromEntries(Array.from({ length: 57_000 }, (_, i) => order(i))) });

let orders = 0;
const nextText = (): string =>
  JSON.stringify({ order_id: `A-${orders++}`, amount: 19.99, reason: "late", note: "The parcel came a week late" });

type Call = (args: unknown, text: string) => unknown;

/** A session that already has `earlier` calls. */
async function steps(options: object, earlier: number): Promise<Call> {
  const guard = toolGuard({ agent: policy.support, state: () => small, ...options });
  const call = async (args: unknown, _text?: string, tool = "refund") => {
    const verdict = await guard.admit(tool, args);
    if (!verdict.valid) throw new Error(verdict.feedback);
    await guard.settle(verdict.id, { result: "done" });
  };
  await call({}, "", "login");
  for (let done = 0; done < earlier; done++) await call(JSON.parse(nextText()));
  return call;
}

async function wrapped(): Promise<Call> {
  const guard = toolGuard({ agent: policy.support, state: () => small });
  await guard.wrap("login", () => "done")({});
  return guard.wrap("refund", () => "done");
}

/** Microseconds a call: the median of batches that take turns. Each batch has a new session. */
async function time(contenders: Record<string, () => Call | Promise<Call>>, rounds: number, calls: number) {
  const runners = Object.entries(contenders).map(([name, start]) => ({ name, start, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { start, times } of runners) {
      const call = await start();
      const inputs = Array.from({ length: calls }, nextText).map((text) => [JSON.parse(text), text] as const);
      const began = performance.now();
      for (const [args, text] of inputs) {
        const pending = call(args, text);
        if (pending instanceof Promise) await pending;
      }
      times.push(((performance.now() - began) * 1000) / calls);
    }
  }
  const medians = runners.map(({ name, times }) => [name, times.sort((a, b) => a - b)[rounds >> 1] ?? 0] as const);
  const rows = medians.map(([name, median]) => [name, median, median / (medians[0]?.[1] ?? 0)]);
  console.log(table(["One call", "µs", "Ratio"], rows));
}

await time(
  {
    "`JSON.parse` of the arguments": () => (_, text) => JSON.parse(text),
    "`admit` and `settle`, after 10 calls": () => steps({}, 10),
    "after 10,000 calls": () => steps({}, 10_000),
    "beside a 3 MB anchored state": () => steps({ state: () => large }, 10),
    "in a named session, on a `memoryStore`": () => steps({ session: "named", store: memoryStore() }, 10),
    "the same after 10,000 calls": () => steps({ session: "named", store: memoryStore() }, 10_000),
    "`wrap`, taking turns": wrapped,
    "`wrap` with a plain ruleset, beside 3 MB": () => toolGuard({ state: () => large }).wrap(policy.refund, () => ""),
  },
  41,
  200,
);

const folder = mkdtempSync(join(tmpdir(), "shield-bench-"));
const bare = openSync(join(folder, "bare"), "a");
const flush = (text: string): void => {
  writeSync(bare, `${text}\n`);
  fdatasyncSync(bare);
};
const late = await steps({ store: fileStore(folder) }, 10_000);
await time(
  {
    "Two bare appends, each flushed": () => (_, text) => [text, text].forEach(flush),
    "`admit` and `settle` on a `fileStore`": () => steps({ store: fileStore(folder) }, 10),
    "after 10,000 calls": () => late,
  },
  21,
  50,
);
closeSync(bare);
rmSync(folder, { recursive: true });
