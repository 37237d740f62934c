import { meaningOf } from "../../../compiler/ir/hash.ts";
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

const meanings = new WeakMap<Judge, string>();

/** A hash of all but its name. */
function meaning(judge: Judge): string {
  if (!meanings.has(judge)) meanings.set(judge, meaningOf({ ...judge.declaration, name: "" }, judge.declarations));
  return meanings.get(judge) as string;
}

export const isEdited = ({ old, current }: Pair): boolean => !!old && !!current && meaning(old) !== meaning(current);

const kindAndPlace = ({ judge, file }: Entry): string => `${judge.declaration.kind} ${file.place}`;

/** The names of its rules or fields. */
function partsOf({ declaration }: Judge): string[] {
  if (declaration.kind === "agent") return declaration.blocks.flatMap(({ tools = [] }) => tools);
  if (declaration.kind === "contract")
    return declaration.shape.kind === "object" ? declaration.shape.fields.map(({ name }) => name) : [];
  return (declaration.kind === "ruleset" ? declaration.members : declaration.rules).map(({ name }) => name);
}

/** Whether most of their parts have the same names. */
function areAlike(one: Entry, other: Entry): boolean {
  const [ours, theirs] = [new Set(partsOf(one.judge)), new Set(partsOf(other.judge))];
  const shared = [...ours].filter((name) => theirs.has(name)).length;
  return kindAndPlace(one) === kindAndPlace(other) && 2 * shared > Math.max(ours.size, theirs.size);
}

const by =
  (keyOf: (entry: Entry) => string) =>
  (one: Entry, other: Entry): boolean =>
    keyOf(one) === keyOf(other);

/** In order: the same, moved to another file, renamed, and renamed with edits. */
const MATCHES = [
  by((entry) => `${identity(entry)} ${entry.file.place}`),
  by(identity),
  by((entry) => `${kindAndPlace(entry)} ${meaning(entry.judge)}`),
  areAlike,
];

/** Matches up the declarations of two versions, where that is unambiguous. */
export function pairUp(before: readonly PolicyFile[], after: readonly PolicyFile[], externs: Externs): Pair[] {
  const unmatched = new Set(entriesOf(before, externs));
  const entries = entriesOf(after, externs);
  const partners = new Map<Entry, Entry>();
  for (const matches of MATCHES) {
    const open = entries.filter((entry) => !partners.has(entry));
    for (const entry of open) {
      const [partner, ...rivals] = [...unmatched].filter((other) => matches(entry, other));
      if (!partner || rivals.length > 0 || open.filter((other) => matches(other, partner)).length > 1) continue;
      partners.set(entry, partner);
      unmatched.delete(partner);
    }
  }
  return [
    ...entries.map((entry) => ({ file: entry.file.label, old: partners.get(entry)?.judge, current: entry.judge })),
    ...[...unmatched].map(({ file, judge }) => ({ file: file.label, old: judge })),
  ];
}
