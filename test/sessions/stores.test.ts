import { afterEach, describe, expect, test, vi } from "vitest";
import { fileStore } from "../../src/enforce/exec/index.ts";
import { memoryStore, type Store, type StoreOptions, toolGuard } from "../../src/enforce/llm.ts";
import { scratch } from "../support/index.ts";
import { till } from "./policy.ts";

const DAY = 86_400_000;
const guardOn = (store: Store | undefined, session = "s") => toolGuard({ agent: till, session, store });

afterEach(() => vi.restoreAllMocks());

describe.each<[string, (options?: StoreOptions) => Store]>([
  ["memory", memoryStore],
  ["file", (options) => fileStore(scratch(), options)],
])("the %s store", (_, newStore) => {
  test("refuses an append from a reader that is behind", async () => {
    const store = newStore();
    const [first, second] = [store.open("s"), store.open("s")];
    const event = { v: 1, type: "user", at: 1 } as const;
    await Promise.all([first.read(), second.read()]);
    expect([await first.append([event]), await second.append([event])]).toEqual([true, false]);
    expect([await first.read(), await second.read()]).toEqual([
      { events: [], restarted: false },
      { events: [event], restarted: false },
    ]);
  });

  test("parallel calls through several guards spend exactly the budget, though none settles", async () => {
    const store = newStore();
    const guards = [guardOn(store), guardOn(store), guardOn(store)];
    const calls = guards.flatMap((guard) => Array.from({ length: 10 }, () => guard.admit("pay", { amount: 10 })));
    const verdicts = await Promise.all(calls);
    expect(verdicts.filter(({ valid }) => valid)).toHaveLength(10);
    expect(new Set(verdicts.flatMap(({ failed }) => failed))).toEqual(new Set(["budget"]));
  });

  test("another guard can approve and settle a call, once", async () => {
    const store = newStore();
    const { id } = await guardOn(store).admit("pay", { amount: "60" });
    const approvals = await Promise.allSettled([guardOn(store).approve(id), guardOn(store).approve(id)]);
    expect(approvals.flatMap((it) => (it.status === "fulfilled" ? it.value.value : []))).toEqual([
      { amount: 60, to: "shop" },
    ]);
    expect(await guardOn(store).settle(id, { result: "paid" })).toMatchObject({ outcome: "succeeded" });
    await expect(guardOn(store).settle(id, { result: "paid" })).rejects.toThrow("is running");
  });

  test("ids are data: each names a session of its own", async () => {
    const store = newStore();
    const ids = [
      "../x",
      "/",
      "a/b",
      "a\0",
      "a",
      "A",
      ".",
      "__proto__",
      "\ud800",
      "\ud801",
      "é",
      "e\u0301",
      "x".repeat(9999),
    ];
    for (const id of ids) {
      expect((await guardOn(store, id).admit("mail", {})).valid).toBe(true);
      await guardOn(store, id).admit("browse", {});
      expect((await guardOn(store, id).admit("mail", {})).failed).toEqual(["clean"]);
    }
  });

  test("an idle session expires whole", async () => {
    const store = newStore({ expireAfterMs: DAY });
    const guard = guardOn(store);
    await guard.admit("browse", {});
    const start = Date.now();
    const clock = vi.spyOn(Date, "now").mockReturnValue(start + DAY / 2);
    expect((await guardOn(store).admit("mail", {})).valid).toBe(false);
    clock.mockReturnValue(start + 2 * DAY);
    expect((await guard.admit("mail", {})).valid).toBe(true);
  });
});

test("guards that name one session share it without a store, and others do not", async () => {
  await guardOn(undefined, "shared").admit("browse", {});
  await toolGuard({ agent: till }).admit("browse", {});
  const guards = [guardOn(undefined, "shared"), guardOn(undefined, "other"), toolGuard({ agent: till })];
  const verdicts = await Promise.all(guards.map((guard) => guard.admit("mail", {})));
  expect(verdicts.map(({ valid }) => valid)).toEqual([false, true, true]);
});

describe("a store that fails", () => {
  function flaky() {
    const log = memoryStore().open("s");
    const read = vi.fn(async () => log.read());
    const append = vi.fn(async (events) => log.append(events));
    return { read, append, guard: guardOn({ open: () => ({ read, append }) }) };
  }

  test.each(["read", "append"] as const)("to %s refuses the call, and tells only the host why", async (method) => {
    const store = flaky();
    store[method].mockRejectedValueOnce(new Error("db-7 is down"));
    const verdict = await store.guard.admit("pay", { amount: 50 });
    expect(verdict).toMatchObject({ decision: "deny", failed: ["store"], details: ["db-7 is down"] });
    expect(verdict.feedback).not.toContain("db-7");
    for (const valid of [true, true, false]) expect((await store.guard.admit("pay", { amount: 50 })).valid).toBe(valid);
  });

  test("after the call has run loses neither the result nor the count", async () => {
    const { guard, append } = flaky();
    await guard.admit("pay", { amount: 50 });
    const { id } = await guard.admit("pay", { amount: 50 });
    append.mockRejectedValueOnce(new Error("down"));
    expect(await guard.settle(id, { result: "paid" })).toMatchObject({
      result: "paid",
      warnings: ["The outcome was not stored: down"],
    });
    expect((await guard.admit("pay", { amount: 1 })).failed).toEqual(["budget"]);
  });

  test("by never taking an append does not hang the call", async () => {
    const { guard, append } = flaky();
    append.mockResolvedValue(false);
    expect((await guard.admit("browse", {})).failed).toEqual(["store"]);
  });
});
