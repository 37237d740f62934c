import type { Externs } from "../../../runtime/types.ts";
import { Judge } from "./judge.ts";
import type { PolicyFile } from "./sides.ts";

interface Entry {
  readonly file: PolicyFile;
  readonly judge: Judge;
}

/** The two versions of a declaration. One is absent if it was added or removed. */
export interface Pair {
  readonly file: string;
  readonly old?: Judge | undefined;
  readonly current?: Judge | undefined;
}

const entriesOf = (files: readonly PolicyFile[], externs: Externs): Entry[] =>
  files.flatMap((file) => file.program.exports.map((id) => ({ file, judge: new Judge(file.program, id, externs) })));

const identity = ({ judge: { declaration } }: Entry): string => `${declaration.kind} ${declaration.name}`;

/** Matches declarations by file and name. One that moved to another file is matched by name, if that is unambiguous. */
export function pairUp(before: readonly PolicyFile[], after: readonly PolicyFile[], externs: Externs): Pair[] {
  const unmatched = new Set(entriesOf(before, externs));
  const entries = entriesOf(after, externs);
  const partners = new Map<Entry, Entry>();
  for (const keyOf of [(entry: Entry) => `${identity(entry)} ${entry.file.place}`, identity]) {
    const open = entries.filter((entry) => !partners.has(entry));
    for (const entry of open) {
      const isAlike = (other: Entry): boolean => keyOf(other) === keyOf(entry);
      const [partner, ...rivals] = [...unmatched].filter(isAlike);
      if (!partner || rivals.length > 0 || open.filter(isAlike).length > 1) continue;
      partners.set(entry, partner);
      unmatched.delete(partner);
    }
  }
  return [
    ...entries.map((entry) => ({ file: entry.file.label, old: partners.get(entry)?.judge, current: entry.judge })),
    ...[...unmatched].map(({ file, judge }) => ({ file: file.label, old: judge })),
  ];
}
