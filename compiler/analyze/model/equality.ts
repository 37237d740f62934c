import type { Nullable } from "../../optimize/node.ts";
import { KINDS } from "../../optimize/shapes.ts";
import { existsKey } from "../smt/quantifiers.ts";
import { and, anyOf, equal, FALSE, not, or, symbol, type Term } from "../smt/term.ts";
import { hasKey, lengthOf, somePair } from "./collections.ts";
import type { Value } from "./value.ts";

/** Lists and objects below this depth are compared by a function that the solver does not know. */
const MAX_DEPTH = 2;

const both = (a: Value, b: Value, kind: (typeof KINDS)[number], holds: () => Term): Term => {
  const fits = and(a.is(kind), b.is(kind));
  return fits === FALSE ? FALSE : and(fits, holds());
};

function unknownRelation(name: string, a: Value, b: Value): Term {
  const relation = (): Term => symbol("Bool", name, [a.whole(), b.whole()], (query, it) => query.assume(not(it)));
  return or(both(a, b, "list", relation), both(a, b, "object", relation));
}

/** Deep equality. Values of different kinds are unequal. */
export function areSame(a: Value, b: Value, depth = 0): Term {
  const scalars = or(
    and(a.is("null"), b.is("null")),
    both(a, b, "bool", () => equal(a.truth(), b.truth())),
    both(a, b, "number", () => equal(a.number(), b.number())),
    both(a, b, "string", () => equal(a.text(), b.text())),
  );
  if (depth >= MAX_DEPTH) return or(scalars, unknownRelation("are_same", a, b));
  const differ = (x: Value, y: Value): Term => not(areSame(x, y, depth + 1));
  const differAt = (key: Term): Term => and(or(hasKey(a, key), hasKey(b, key)), differ(a.field(key), b.field(key)));
  return or(
    scalars,
    both(a, b, "list", () =>
      and(equal(lengthOf(a.items()), lengthOf(b.items())), not(somePair(a.items(), b.items(), differ))),
    ),
    both(a, b, "object", () => not(existsKey(differAt))),
  );
}

/** Whether `==` is an error: at some depth the kinds differ, and not by a null that is allowed. */
export function clash(a: Value, b: Value, nullable: Nullable, depth = 0): Term {
  const isExcused = or(nullable[0] ? a.is("null") : FALSE, nullable[1] ? b.is("null") : FALSE);
  const here = not(or(anyOf(KINDS.map((kind) => and(a.is(kind), b.is(kind)))), isExcused));
  if (depth >= MAX_DEPTH) return or(here, unknownRelation(`clash_${nullable.join("_")}`, a, b));
  const inside = (x: Value, y: Value): Term => clash(x, y, nullable, depth + 1);
  return or(
    here,
    both(a, b, "list", () => somePair(a.items(), b.items(), inside)),
    both(a, b, "object", () =>
      existsKey((key) => and(hasKey(a, key), hasKey(b, key), inside(a.field(key), b.field(key)))),
    ),
  );
}
