import type { Outcome } from "../../runtime/types.ts";

export const EXIT = { allow: 0, deny: 1, error: 2, confirm: 3 } as const satisfies Record<Outcome | "error", number>;
