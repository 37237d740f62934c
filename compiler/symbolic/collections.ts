import type { Kind } from "../../runtime/json.ts";
import { atMost, below, fromInt, inRange, larger, minus, ONE, plus, real, smaller, ZERO } from "./smt/numbers.ts";
import { exists, existsKey, type Found, first, probe, sum } from "./smt/quantifiers.ts";
import { and, equal, implies, ite, nameFor, not, or, symbol, type Term, TRUE } from "./smt/term.ts";
import { choose, type Items, literal, MISSING, ofText, type Segment, type Value } from "./value.ts";

type Chooser<Part> = (condition: Term, ifTrue: Part, ifFalse: Part) => Part;
type Test = (item: Value, slot: Term) => Term;

const isTaken = (items: Items, slot: Term): Term => items.isTaken?.(slot) ?? TRUE;

const segmentsOf = ({ segments, span, limit }: Items): readonly Segment[] =>
  segments ?? [{ span, limit, slot: (position) => position }];

export function firstItem(items: Items, passes: Test): Found {
  const isHit = (slot: Term): Term => and(isTaken(items, slot), passes(items.at(slot), slot));
  return segmentsOf(items)
    .map((segment): Found => {
      const { found, position, where } = first(segment, (at) => isHit(segment.slot(at)));
      return {
        found,
        position: () => segment.slot(position()),
        where: (holds) => where((at) => holds(segment.slot(at))),
      };
    })
    .reduceRight((later, own) => ({
      found: or(own.found, later.found),
      position: () => ite(own.found, own.position(), later.position()),
      where: (holds) => or(own.where(holds), and(not(own.found), later.where(holds))),
    }));
}

const addUp = (items: Items, addend: (slot: Term) => Term): Term =>
  segmentsOf(items)
    .map((segment) => sum(segment, (at) => addend(segment.slot(at))))
    .reduce(plus);

export const someItem = (items: Items, passes: Test): Term => firstItem(items, passes).found;

export const holdsOther = (items: Items, kind: Kind): Term => someItem(items, (item) => not(item.is(kind)));

export const filter = (items: Items, passes: Test): Items => ({
  ...items,
  isTaken: (slot) => and(isTaken(items, slot), passes(items.at(slot), slot)),
});

export const lengthOf = (items: Items): Term =>
  items.isTaken ? addUp(items, (slot) => ite(isTaken(items, slot), ONE, ZERO)) : items.span;

export const total = (items: Items): Term =>
  addUp(items, (slot) => ite(isTaken(items, slot), items.at(slot).number(), ZERO));

/** The position in the list of the item in this slot. */
export const positionOf = (items: Items, slot: Term): Term =>
  items.isTaken ? lengthOf({ ...items, span: larger(ZERO, slot), segments: undefined }) : slot;

export function itemAt(items: Items, position: Term): Value {
  if (!items.isTaken && items.hasFirst && position.constant === 0) return items.at(position);
  if (!items.isTaken) return choose(inRange(position, items.span), items.at(position), MISSING);
  const slot = firstItem(items, (_, at) => (position.constant === 0 ? TRUE : equal(positionOf(items, at), position)));
  return choose(slot.found, items.at(slot.position()), MISSING);
}

export function concatenate(a: Items, b: Items): Items {
  /** The list, and the slot in it, that each slot of a segment stands for. */
  const origins = new WeakMap<Term, readonly [Items, Term]>();
  const shifted = (items: Items, offset: Term): Segment[] =>
    segmentsOf(items).map((segment) => ({
      ...segment,
      slot(position) {
        const own = segment.slot(position);
        const slot = { ...plus(offset, own) };
        origins.set(slot, [items, own]);
        return slot;
      },
    }));
  function locate<Part>(slot: Term, read: (items: Items, slot: Term) => Part, either: Chooser<Part>): Part {
    const origin = origins.get(slot);
    if (origin) return read(...origin);
    return either(below(slot, a.span), read(a, slot), read(b, minus(slot, a.span)));
  }
  return {
    span: plus(a.span, b.span),
    limit: a.limit === undefined || b.limit === undefined ? undefined : a.limit + b.limit,
    at: (slot) => locate(slot, (items, own) => items.at(own), choose),
    isTaken: (a.isTaken ?? b.isTaken) && ((slot) => locate(slot, isTaken, ite)),
    segments: [...shifted(a, ZERO), ...shifted(b, a.span)],
  };
}

export function slice(items: Items, start: Term, end: Term | undefined): Items {
  const bound = (x: Term): Term => ite(below(x, ZERO), plus(lengthOf(items), x), x);
  return filter(items, (_, slot) => {
    const position = positionOf(items, slot);
    return and(atMost(bound(start), position), end ? below(position, bound(end)) : TRUE);
  });
}

/** The number in a list of numbers that no other beats. */
export function extreme(items: Items, direction: "min" | "max"): Term {
  const { name } = probe("Real", (slot) => {
    return symbol("Json", "slot", [isTaken(items, slot), items.at(slot).number()]);
  });
  return symbol("Real", nameFor(direction, items.span, name), [], (query, best) => {
    const beats: Test = (item) => (direction === "min" ? below(item.number(), best) : below(best, item.number()));
    query.know(not(someItem(items, beats)));
    query.know(
      or(
        not(someItem(items, () => TRUE)),
        someItem(items, (item) => equal(item.number(), best)),
      ),
    );
  });
}

export const hasKey = (object: Value, key: Term): Term => not(object.field(key).is("missing"));

export const hasAnyKey = (object: Value): Term => existsKey((key) => hasKey(object, key));

/** An object's keys. The solver is not told that they are sorted. */
export function keysOf(object: Value): Items {
  if (object.keys) return literal(object.keys).items();
  const { name, domains } = probe("Text", (key) => hasKey(object, key));
  const rank = (key: Term): Term => fromInt(symbol("Int", nameFor("rank", name), [key]));
  const keyAt = (slot: Term): Term => symbol("Text", nameFor("key_at", name), [slot]);
  const span: Term = fromInt(
    symbol("Int", nameFor("keys", name), [], (query) => {
      query.know(and(atMost(ZERO, span), equal(below(ZERO, span), hasAnyKey(object))));
      query.assume(atMost(span, real(query.positions.length)));
      query.knowOfEach("Real", [span], (slot) =>
        implies(inRange(slot, span), and(hasKey(object, keyAt(slot)), equal(rank(keyAt(slot)), slot))),
      );
      query.knowOfEach("Text", domains, (key) => {
        if (key.operator === keyAt(ZERO).operator) return TRUE;
        query.looksInto(span, rank(key));
        return implies(hasKey(object, key), and(inRange(rank(key), span), equal(keyAt(rank(key)), key)));
      });
    }),
  );
  return { span, at: (slot) => ofText(keyAt(slot)) };
}

/** Whether this holds of two items at the same position. */
export function somePair(a: Items, b: Items, holds: (a: Value, b: Value) => Term): Term {
  const range = { span: smaller(lengthOf(a), lengthOf(b)), limit: a.limit ?? b.limit };
  const item = (items: Items, position: Term): Value => (items.isTaken ? itemAt(items, position) : items.at(position));
  return exists(range, (position) => holds(item(a, position), item(b, position)));
}

const slotFor = (name: string, ...args: Term[]): Term => fromInt(symbol("Int", name, args));

const holds = (items: Items, slot: Term): Term => and(inRange(slot, items.span), isTaken(items, slot));

/** The same items in an order that the solver is not told, but that `name` identifies. */
export function reorder(items: Items, name: string): Items {
  const source = (slot: Term): Term => slotFor(`${name}_from`, slot);
  const target = (slot: Term): Term => slotFor(`${name}_to`, slot);
  const span: Term = fromInt(
    symbol("Int", name, [], (query) => {
      query.know(equal(span, lengthOf(items)));
      query.knowOfEach("Real", [span], (slot) => {
        query.looksInto(items.span, source(slot));
        return implies(inRange(slot, span), and(holds(items, source(slot)), equal(target(source(slot)), slot)));
      });
      query.knowOfEach("Real", [items.span], (slot) => {
        if (slot.args[0]?.operator === `${name}_from`) return TRUE;
        query.looksInto(span, target(slot));
        return implies(holds(items, slot), and(inRange(target(slot), span), equal(source(target(slot)), slot)));
      });
    }),
  );
  return { span, at: (slot) => items.at(source(slot)) };
}

/** The items of a list of lists. The solver is told how many there are, and that each comes from one of the lists. */
export function flatten(lists: Items, name: string): Items {
  const outer = (slot: Term): Term => slotFor(`${name}_outer`, slot);
  const inner = (slot: Term): Term => slotFor(`${name}_inner`, slot);
  const listAt = (slot: Term): Items => lists.at(slot).items();
  const span: Term = fromInt(
    symbol("Int", name, [], (query) => {
      query.know(
        equal(
          span,
          sum(lists, (slot) => ite(isTaken(lists, slot), lengthOf(listAt(slot)), ZERO)),
        ),
      );
      query.knowOfEach("Real", [span], (slot) => {
        query.looksInto(lists.span, outer(slot));
        return implies(inRange(slot, span), and(holds(lists, outer(slot)), holds(listAt(outer(slot)), inner(slot))));
      });
    }),
  );
  return { span, at: (slot) => listAt(outer(slot)).at(inner(slot)) };
}
