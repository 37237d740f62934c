import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { contract } from "../../src/library/contract.ts";
import { repairHistory } from "../../src/library/repair-history.ts";
import { scratch } from "../support/index.ts";
import { int, object } from "./schemas.ts";

const Order = contract(object({ quantity: int }), { name: "Order" });

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

test("writes version 1 lines, without values, to a private file in the state folder", () => {
  const state = scratch();
  vi.stubEnv("XDG_STATE_HOME", state);
  vi.setSystemTime("2031-05-01T09:00:00Z");
  Order.repair({ qty: "12" }, { history: repairHistory() });
  const file = join(state, "shield/repairs.jsonl");
  expect(readFileSync(file, "utf8")).toBe(readFileSync(join(import.meta.dirname, "fixtures/history-v1.jsonl"), "utf8"));
  expect(statSync(file).mode & 0o077).toBe(0);
});

test("keeps values when asked, and writes nothing when there was no repair", () => {
  const file = join(scratch(), "log.jsonl");
  const history = repairHistory({ file, values: true });
  Order.repair({ quantity: 1 }, { history });
  Order.repair("no", { history });
  expect(existsSync(file)).toBe(false);
  Order.repair({ quantity: "12" }, { history });
  expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({ from: "12", to: 12 });
});

test("a repair that cannot be recorded is not accepted", () => {
  const report = Order.repair({ quantity: "12" }, { history: repairHistory({ file: scratch() }) });
  expect(report).toMatchObject({ ok: false, details: [expect.stringContaining("cannot write the repair history")] });
});
