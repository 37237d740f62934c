import type { Json, Kind } from "../../runtime/json.ts";
import { atMost, fromInt, inRange, real, ZERO } from "./smt/numbers.ts";
import { probe, type Range } from "./smt/quantifiers.ts";
import {
  and,
  anyOf,
  apply,
  bool,
  equal,
  FALSE,
  implies,
  ite,
  nameFor,
  not,
  symbol,
  type Term,
  TRUE,
  text,
} from "./smt/term.ts";

export type Presence = Kind | "missing";

/** A list as a row of slots. A slot may be vacant, so that filtering moves no item. */
export interface Items extends Range {
  readonly at: (slot: Term) => Value;
  readonly isTaken?: ((slot: Term) => Term) | undefined;
  /** The first slot is sure to be there. */
  readonly hasFirst?: boolean;
  /** For lists that were joined: the slots of each. Searching them one by one keeps their terms as they are alone. */
  readonly segments?: readonly Segment[] | undefined;
}

export interface Segment extends Range {
  /** The slot that has this position in the segment. */
  readonly slot: (position: Term) => Term;
}

/** A JSON value, or the lack of one, as terms. Each part means something only if the value is of its kind. */
export interface Value {
  readonly is: (kind: Presence) => Term;
  readonly truth: () => Term;
  readonly number: () => Term;
  readonly text: () => Term;
  readonly items: () => Items;
  readonly field: (key: Term) => Value;
  /** For an object whose keys are all known: those keys, sorted. */
  readonly keys?: readonly string[];
  /** The whole value, to hand to a function that the solver does not know. */
  readonly whole: () => Term;
}

/** The value means something only if there is no error. */
export interface Result {
  readonly value: Value;
  readonly error: Term;
}

/** The longest list that an example may hold. */
const MAX_EXAMPLE_LENGTH = real(20_000);

function once<Computed>(compute: () => Computed): () => Computed {
  let computed: Computed | undefined;
  return () => (computed ??= compute());
}

function remembering<Argument, Computed>(compute: (argument: Argument) => Computed): (argument: Argument) => Computed {
  const known = new Map<Argument, Computed>();
  return (argument) => known.get(argument) ?? (known.set(argument, compute(argument)).get(argument) as Computed);
}

const NO_ITEMS: Items = { span: ZERO, limit: 0, at: () => MISSING };

function ofKind(kind: Presence, parts: Partial<Value> & Pick<Value, "whole">): Value {
  return {
    is: (other) => bool(other === kind),
    truth: () => FALSE,
    number: () => ZERO,
    text: () => text(""),
    items: () => NO_ITEMS,
    field: () => MISSING,
    ...parts,
    whole: once(parts.whole),
  };
}

const boxed =
  (kind: Presence, ...args: Term[]) =>
  (): Term =>
    symbol("Json", `json_${kind}`, args);

export const MISSING: Value = ofKind("missing", { whole: boxed("missing") });

export const ofTruth = (term: Term): Value => ofKind("bool", { truth: () => term, whole: boxed("bool", term) });
export const ofNumber = (term: Term): Value => ofKind("number", { number: () => term, whole: boxed("number", term) });
export const ofText = (term: Term): Value => ofKind("string", { text: () => term, whole: boxed("string", term) });

export const safe = (value: Value): Result => ({ value, error: FALSE });
export const test = (holds: Term, error: Term = FALSE): Result => ({ value: ofTruth(holds), error });

export function ofItems(items: Items): Value {
  const slot = (at: Term): Term => ite(items.isTaken?.(at) ?? TRUE, items.at(at).whole(), MISSING.whole());
  return ofKind("list", {
    items: () => items,
    whole: () => symbol("Json", nameFor("list", items.span, probe("Real", slot).name), []),
  });
}

export function ofFields(field: Value["field"]): Value {
  const entry = (key: Term): Term => field(key).whole();
  return ofKind("object", { field, whole: () => symbol("Json", nameFor("object", probe("Text", entry).name), []) });
}

function chooseItems(condition: Term, a: Items, b: Items): Items {
  if (a.limit === 0 && b.limit !== 0) return chooseItems(not(condition), b, a);
  const [takenInA, takenInB] = [a.isTaken ?? (() => TRUE), b.isTaken ?? (() => TRUE)];
  if (b.limit === 0 && a.segments) return { ...a, isTaken: (slot) => and(condition, takenInA(slot)) };
  const span = ite(condition, a.span, b.span);
  if (b.limit === 0) return { ...a, span, hasFirst: false };
  return {
    span,
    limit: a.limit === undefined || b.limit === undefined ? undefined : Math.max(a.limit, b.limit),
    at: (slot) => choose(condition, a.at(slot), b.at(slot)),
    isTaken: (a.isTaken ?? b.isTaken) && ((slot) => ite(condition, takenInA(slot), takenInB(slot))),
  };
}

export function choose(condition: Term, ifTrue: Value, ifFalse: Value): Value {
  if (condition.constant !== undefined) return condition.constant ? ifTrue : ifFalse;
  /** A branch that cannot be of the kind has no say in that kind's part. */
  const part = <Part>(kind: Kind, read: (value: Value) => Part, merge: (a: Part, b: Part) => Part) =>
    once(() => {
      if (ifFalse.is(kind) === FALSE) return read(ifTrue);
      return ifTrue.is(kind) === FALSE ? read(ifFalse) : merge(read(ifTrue), read(ifFalse));
    });
  const either = (a: Term, b: Term): Term => ite(condition, a, b);
  return {
    is: remembering((kind) => either(ifTrue.is(kind), ifFalse.is(kind))),
    truth: part("bool", (value) => value.truth(), either),
    number: part("number", (value) => value.number(), either),
    text: part("string", (value) => value.text(), either),
    items: part(
      "list",
      (value) => value.items(),
      (a, b) => chooseItems(condition, a, b),
    ),
    field: (key) => choose(condition, ifTrue.field(key), ifFalse.field(key)),
    whole: once(() => either(ifTrue.whole(), ifFalse.whole())),
  };
}

/** The value of the first case that holds. It splits them in halves, so that a long table nests only a little. */
export function select(cases: readonly (readonly [Term, Value])[], otherwise: Value): Value {
  const open = cases.filter(([condition]) => condition !== FALSE);
  const [only] = open;
  if (open.length <= 1) return only ? choose(only[0], only[1], otherwise) : otherwise;
  const front = open.splice(0, open.length >> 1);
  const inFront = anyOf(front.map(([condition]) => condition));
  return choose(inFront, select(front, MISSING), select(open, otherwise));
}

export function ofList(values: readonly Value[]): Value {
  const at = (slot: Term): Value =>
    typeof slot.constant === "number"
      ? (values[slot.constant] ?? MISSING)
      : select(
          values.map((value, position) => [equal(slot, real(position)), value]),
          MISSING,
        );
  return ofItems({ span: real(values.length), limit: values.length, at });
}

export function literal(json: Json): Value {
  if (typeof json === "string") return ofText(text(json));
  if (typeof json === "number") return ofNumber(real(json));
  if (typeof json === "boolean") return ofTruth(bool(json));
  if (json === null) return ofKind("null", { whole: boxed("null") });
  if (Array.isArray(json)) return ofList(json.map(literal));
  const entries = Object.entries(json).map(([name, value]) => [text(name), literal(value)] as const);
  const field = (key: Term): Value =>
    select(
      entries.map(([name, value]) => [equal(key, name), value]),
      MISSING,
    );
  return { ...ofFields(field), keys: Object.keys(json).sort() };
}

/** A value about which nothing is known, such as a proposal. */
export function unknown(whole: Term): Value {
  const kind = symbol("Kind", "kind_of", [whole]);
  const span: Term = fromInt(
    symbol("Int", "length_of", [whole], (query) => {
      query.know(atMost(ZERO, span));
      query.assume(atMost(span, MAX_EXAMPLE_LENGTH));
    }),
  );
  const at = (slot: Term): Value => {
    const item: Value = unknown(
      symbol("Json", "item_of", [whole, slot], (query) => {
        query.looksInto(whole, slot);
        query.know(implies(inRange(slot, span), not(item.is("missing"))));
      }),
    );
    return item;
  };
  return {
    is: (wanted) => equal(kind, apply("Kind", `a_${wanted}`)),
    truth: () => symbol("Bool", "truth_of", [whole]),
    number: () => symbol("Real", "number_of", [whole]),
    text: () => symbol("Text", "text_of", [whole]),
    items: () => ({ span, at }),
    field: (key) => unknown(symbol("Json", "field_of", [whole, key], (query) => query.looksInto(whole, key))),
    whole: () => whole,
  };
}
