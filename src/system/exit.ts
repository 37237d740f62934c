import type { Outcome } from "../../runtime/types.ts";

export const EXIT = { allow: 0, deny: 1, error: 2, confirm: 3 } as const satisfies Record<Outcome | "error", number>;

const BEST_FIRST: readonly number[] = [EXIT.allow, EXIT.confirm, EXIT.deny, EXIT.error];

export const worseExit = (a: number, b: number): number => (BEST_FIRST.indexOf(b) > BEST_FIRST.indexOf(a) ? b : a);
