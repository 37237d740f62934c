import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { Reply } from "./runner.ts";

/** Work that takes less than this is not worth a sign. */
const SLOW_MS = 400;

export interface Answered<Answer> extends Reply<Answer> {
  /** The answer is for an earlier question, and the next is taking a while. */
  readonly isSlow?: true;
}

/** The latest reply to a question, which is asked again when `inputs` change. With no `ask`, the last one stays. */
export function useAnswer<Answer>(
  ask: (() => Promise<Reply<Answer> | undefined>) | undefined,
  inputs: readonly unknown[],
  delayMs = 0,
): Answered<Answer> {
  const [state, setState] = useState<Answered<Answer>>({});
  useLayoutEffect(() => {
    if (!ask) return undefined;
    let isCurrent = true;
    const slow = setTimeout(() => setState((last) => ({ ...last, isSlow: true })), SLOW_MS + delayMs);
    async function update(): Promise<void> {
      const reply = await ask?.();
      clearTimeout(slow);
      if (reply && isCurrent) setState(reply);
    }
    const start = delayMs > 0 ? setTimeout(update, delayMs) : void update();
    return () => {
      isCurrent = false;
      clearTimeout(slow);
      clearTimeout(start);
    };
  }, inputs);
  return state;
}

/** Listens for as long as the component is shown. */
export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => void,
): void {
  useEffect(() => {
    addEventListener(name, listener, true);
    return () => removeEventListener(name, listener, true);
  });
}
