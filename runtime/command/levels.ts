import type { Outcome } from "../types.ts";
import type { Level, Mode } from "./types.ts";

export const MAX_SCORE = 100;

export const levelOf = (score: number): Level =>
  score > 80 ? "critical" : score > 50 ? "high" : score > 25 ? "medium" : score > 0 ? "low" : "none";

export const MODES: Readonly<Record<Mode, Partial<Record<Level, Outcome>>>> = {
  strict: { medium: "confirm", high: "deny", critical: "deny" },
  balanced: { medium: "confirm", high: "confirm", critical: "deny" },
  loose: { high: "confirm", critical: "deny" },
};

export const STRICTNESS: Readonly<Record<Outcome, number>> = { allow: 0, confirm: 1, deny: 2 };
