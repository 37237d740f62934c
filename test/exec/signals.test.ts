import { afterEach, expect, test, vi } from "vitest";
import { relaySignals } from "../../src/enforce/exec/signals.ts";

afterEach(() => vi.restoreAllMocks());

test.each([
  { child: "in the foreground", detached: false, foreground: true, relayed: true, endsHost: false },
  { child: "in its own group", detached: true, foreground: false, relayed: true, endsHost: true },
  { child: "in the host's group", detached: false, foreground: false, relayed: false, endsHost: false },
])("a signal, with a child $child", ({ detached, foreground, relayed, endsHost }) => {
  const kill = vi.spyOn(process, "kill").mockReturnValue(true);
  const send = vi.fn();
  const stop = relaySignals({ send, detached, foreground });
  process.emit("SIGUSR2", "SIGUSR2");
  stop();
  expect(send.mock.calls).toEqual(relayed ? [["SIGUSR2"]] : []);
  expect(kill.mock.calls).toEqual(endsHost ? [[process.pid, "SIGUSR2"]] : []);
  expect(process.listenerCount("SIGUSR2")).toBe(0);
});
