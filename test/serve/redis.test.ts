import { join } from "node:path";
import { createClient } from "redis";
import { afterAll, describe, expect, test, vi } from "vitest";
import { redisStore, toolGuard } from "../../src/enforce/llm.ts";
import { till } from "../sessions/policy.ts";
import { shield } from "../support/index.ts";
import { isInstalled, startRedis, startServer } from "./support.ts";

const POLICY = join(import.meta.dirname, "policy.shield");
const redis = isInstalled("redis-server") ? await startRedis() : undefined;
const client =
  redis &&
  (await createClient({ url: redis.url })
    .on("error", () => {})
    .connect());

afterAll(() => client?.destroy());

const guardOn = (session: string, options = {}) =>
  toolGuard({ agent: till, session, store: redisStore(client, options) });
const keyOf = (session: string): string => `shieldlang:session:${session}`;
const pay = (session: string, amount: number) => ({ call: "till.admit", session, tool: "pay", input: { amount } });
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000 });

describe.skipIf(!redis)("the Redis store", () => {
  test("four servers with one budget admit exactly that budget", async () => {
    const servers = await Promise.all([1, 2, 3, 4].map(() => startServer(POLICY, "--store", redis.url)));
    const calls = servers.flatMap(({ send }) => Array.from({ length: 50 }, () => send(pay("budget", 1))));
    const verdicts = (await Promise.all(calls)).map(({ result }) => result);
    expect(verdicts.filter(({ valid }) => valid)).toHaveLength(100);
    expect(new Set(verdicts.flatMap(({ failed }) => failed))).toEqual(new Set(["budget"]));
    expect(await Promise.all(servers.map(({ stop }) => stop()))).toEqual([0, 0, 0, 0]);
  });

  test("ids are data: each names a session of its own", async () => {
    for (const id of ["*", "a\0", "a\\u0000", "a", "A", "\ud800", "\ud801", "x".repeat(9999)]) {
      expect((await guardOn(id).admit("mail", {})).valid).toBe(true);
      await guardOn(id).admit("browse", {});
      expect((await guardOn(id).admit("mail", {})).failed).toEqual(["clean"]);
    }
  });

  test("an idle session expires whole", async () => {
    const guard = guardOn("idle", { expireAfterMs: 100 });
    await guard.admit("browse", {});
    await eventually(async () => expect(await client.exists(keyOf("idle"))).toBe(0));
    expect((await guard.admit("mail", {})).valid).toBe(true);
  });

  test.each([
    ["is gone", (key) => client.del(key)],
    ["has another end", async (key) => [await client.rPop(key), await guardOn(key.split(":")[2]).user("Hello")]],
    ["is damaged", (key) => client.rPush(key, "1-a [{")],
  ])("a session that %s is refused, not started again", async (session, spoil) => {
    const guard = guardOn(session);
    await guard.user("Hello");
    await guard.admit("browse", {});
    await spoil(keyOf(session));
    expect((await guard.admit("mail", {})).failed).toEqual(["store"]);
  });

  test("a Redis that hangs is not waited for", async () => {
    const guard = guardOn("hung", { timeoutMs: 50 });
    redis.signal("SIGSTOP");
    const verdict = await guard.admit("mail", {}).finally(() => redis.signal("SIGCONT"));
    expect(verdict).toMatchObject({ failed: ["store"], details: [expect.stringMatching(/no answer in 50 ms/)] });
  });

  test("with Redis stopped, calls are refused without waiting, and they resume when it is back", async () => {
    const { send, post } = await startServer(POLICY, "--store", redis.url);
    await send(pay("outage", 60));
    await redis.stop();
    const refused = { failed: ["store"], details: ["cannot use Redis: it is not connected"] };
    await eventually(async () => expect((await send(pay("outage", 1))).result).toMatchObject(refused));
    expect((await post('{"call":"till.user","session":"outage","input":"Hello"}')).status).toBe(503);
    const { stderr } = shield(["serve", POLICY, "--store", redis.url.replace("//", "//:hunter2@")]);
    expect([stderr.includes("cannot connect to Redis"), stderr.includes("hunter2")]).toEqual([true, false]);
    await redis.resume();
    await eventually(async () => expect((await send(pay("outage", 60))).result.failed).toEqual(["budget"]));
    expect((await send(pay("outage", 40))).result.valid).toBe(true);
  });
});
