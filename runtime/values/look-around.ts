// Matches a pattern with look-around in linear time. One pass over the text for each look-around finds every position
// where it holds: forwards for a look-behind, and backwards, with its pattern reversed, for a look-ahead.
import type { Matcher } from "./re2.ts";

/** Each state leads to those in `next`: at once, or after a character, an assertion or a look-around. State 0 accepts. */
export interface LookState {
  readonly next: readonly number[];
  readonly character?: string;
  readonly assertion?: string;
  /** The index of an earlier pass. */
  readonly look?: number;
  readonly negated?: boolean;
}

export interface LookMachine {
  readonly flags: string;
  readonly states: readonly LookState[];
  /** The last is the whole pattern. */
  readonly passes: readonly { readonly start: number; readonly backwards: boolean }[];
}

export function lookAroundPattern({ flags, states, passes }: LookMachine): Matcher {
  const tests: RegExp[] = [];
  const isUnicode = flags.includes("u");

  function holds(id: number, source: string, text: string, at: number): boolean {
    const test = tests[id] ?? new RegExp(source, `${flags}y`);
    tests[id] = test;
    test.lastIndex = at;
    return test.test(text);
  }

  /** Marks each position at which a match, begun anywhere, is complete. */
  function scan(text: string, { start, backwards }: LookMachine["passes"][number], looks: Uint8Array[]): Uint8Array {
    const ends = new Uint8Array(text.length + 1);
    const seenAt = new Int32Array(states.length).fill(-1);
    let pending: number[] = [];
    for (let at = backwards ? text.length : 0; at >= 0 && at <= text.length; ) {
      const width = isUnicode && (text.codePointAt(backwards ? at - 2 : at) ?? 0) > 0xffff ? 2 : 1;
      const characterAt = backwards ? at - width : at;
      const advanced: number[] = [];
      for (let id: number | undefined = start; id !== undefined; id = pending.pop()) {
        if (seenAt[id] === at) continue;
        seenAt[id] = at;
        const { next, character, assertion, look, negated } = states[id] as LookState;
        if (id === 0) ends[at] = 1;
        else if (character) {
          if (characterAt >= 0 && holds(id, character, text, characterAt)) advanced.push(...next);
        } else if (assertion) {
          if (holds(id, assertion, text, at)) pending.push(...next);
        } else if (look === undefined || (looks[look]?.[at] === 1) !== negated) pending.push(...next);
      }
      pending = advanced;
      at += backwards ? -width : width;
    }
    return ends;
  }

  return {
    test(text: string): boolean {
      const looks: Uint8Array[] = [];
      for (const pass of passes) looks.push(scan(text, pass, looks));
      return (looks.at(-1) as Uint8Array).includes(1);
    },
  };
}
