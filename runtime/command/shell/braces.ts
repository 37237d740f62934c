import type { Budget } from "../limits.ts";
import { SOME_NAME } from "../unknown.ts";

/** Expands `a{b,c}d`, innermost first. A sequence such as `{1..9}` becomes a glob. */
export function expandBraces(text: string, budget: Budget): string[] {
  const done = new Set<string>();
  const pending = [text];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const word = next;
    const found = /\{([^{}]*)\}/.exec(word);
    if (!found) {
      done.add(word);
      continue;
    }
    const inside = found[1] as string;
    for (const choice of inside.includes("..") && /^-?\w+\.\.-?\w+(\.\.-?\d+)?$/.test(inside)
      ? [SOME_NAME]
      : inside.split(",").reverse()) {
      budget.spend(word.length + 16);
      pending.push(word.slice(0, found.index) + choice + word.slice(found.index + found[0].length));
    }
  }
  return [...done];
}
