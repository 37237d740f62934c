// Searching again after each match can take quadratic time in any engine, RE2 included: /a*b|a/ reads all of "aaa…"
// for each "a". This search backtracks as JavaScript does, but remembers across matches which choices led nowhere.
import { Fault } from "../fault.ts";

/** A pattern as steps. Step 0 accepts. */
export type Search = {
  readonly source: string;
  readonly flags: string;
  /** The engine's own search is safe on a shorter text, or with `null` on any. */
  readonly nativeLimit: number | null;
  readonly start: number;
  /** A character or an assertion, as a pattern, and the next step; or a choice's number and its options, best first. */
  readonly steps: readonly (
    | readonly [atom: string, next: number]
    | readonly [choice: number, first: number, second: number]
  )[];
  readonly choices: number;
};

/** These bound the memory: a bit for each choice at each position, and two numbers for each choice still open. */
const MAX_BITS = 0x4000_0000;
const MAX_OPEN = 0x200_0000;

type Range = readonly [start: number, end: number];

interface Compiled {
  readonly native: RegExp;
  readonly atoms: readonly (RegExp | undefined)[];
}

const compiled = /* @__PURE__ */ new WeakMap<Search, Compiled>();

function compile(search: Search): Compiled {
  const { source, flags, steps } = search;
  const atoms = steps.map(([atom]) => (typeof atom === "string" ? new RegExp(atom, `${flags}y`) : undefined));
  const result = { native: new RegExp(source, `${flags}g`), atoms };
  compiled.set(search, result);
  return result;
}

const tooLong = (): Fault => new Fault("the text is too long to search with this pattern");

function backtrack(text: string, { flags, start, steps, choices }: Search, atoms: Compiled["atoms"]): Range[] | Fault {
  if ((text.length + 1) * choices > MAX_BITS) return tooLong();
  const tried = new Uint8Array((((text.length + 1) * choices) >>> 3) + 1);
  const mark = (bit: number, isTried: boolean): boolean => {
    const [byte, mask] = [tried[bit >>> 3] as number, 1 << (bit & 7)];
    tried[bit >>> 3] = isTried ? byte | mask : byte & ~mask;
    return (byte & mask) === 0;
  };
  const open: number[] = [];

  /** Where the match that starts here ends, or -1. */
  function endOfMatch(from: number): number | Fault {
    let at = from;
    for (let next = start; next !== 0; ) {
      const step = steps[next] as readonly [number, number, number];
      const atom = atoms[next];
      if (atom) atom.lastIndex = at;
      if (atom ? atom.test(text) : mark(at * choices + step[0], true)) {
        if (atom) at = atom.lastIndex;
        else if (open.push(step[2], at) > MAX_OPEN) return tooLong();
        next = step[1];
      } else if (open.length > 0) {
        at = open.pop() as number;
        next = open.pop() as number;
      } else {
        return -1;
      }
    }
    open.length = 0;
    // These may have led to the match, and the next search starts here.
    for (let choice = 0; choice < choices; choice++) mark(at * choices + choice, false);
    return at;
  }

  const found: Range[] = [];
  const takesPairs = flags.includes("u");
  for (let from = 0; from <= text.length; ) {
    const end = endOfMatch(from);
    if (end instanceof Fault) return end;
    if (end >= 0) found.push([from, end]);
    from = Math.max(end, from + (takesPairs && (text.codePointAt(from) ?? 0) > 0xffff ? 2 : 1));
  }
  return found;
}

const isNativeSafe = (text: string, { nativeLimit }: Search): boolean =>
  nativeLimit === null || text.length < nativeLimit;

export function findAll(text: string, search: Search): string[] | Fault {
  const { native, atoms } = compiled.get(search) ?? compile(search);
  if (isNativeSafe(text, search)) return text.match(native) ?? [];
  const ranges = backtrack(text, search, atoms);
  return ranges instanceof Fault ? ranges : ranges.map(([start, end]) => text.slice(start, end));
}

/** Replaces each match that is not empty. */
export function replaceAll(text: string, search: Search, replacement: string): string | Fault {
  const { native, atoms } = compiled.get(search) ?? compile(search);
  if (isNativeSafe(text, search)) return text.replace(native, (match) => match && replacement);
  const ranges = backtrack(text, search, atoms);
  if (ranges instanceof Fault) return ranges;
  let replaced = "";
  let keptFrom = 0;
  for (const [start, end] of ranges.filter(([from, to]) => from < to)) {
    replaced += text.slice(keptFrom, start) + replacement;
    keptFrom = end;
  }
  return replaced + text.slice(keptFrom);
}
