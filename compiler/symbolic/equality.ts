import type { Kind } from "../../runtime/json.ts";
import { KINDS } from "../shapes.ts";
import { hasKey, lengthOf, somePair } from "./collections.ts";
import { existsKey } from "./smt/quantifiers.ts";
import { and, anyOf, equal, FALSE, not, or, symbol, type Term, TRUE } from "./smt/term.ts";
import type { Value } from "./value.ts";

/** Lists and objects below this depth are compared by a function that the solver does not know. */
const MAX_DEPTH = 4;

function both(a: Value, b: Value, kind: Kind, holds: () => Term): Term {
  const fits = and(a.is(kind), b.is(kind));
  return fits === FALSE ? FALSE : and(fits, holds());
}

/** A symmetric relation between two lists or two objects. */
interface Relation {
  /** Its name with the operands as they are, and swapped. */
  readonly names: readonly [string, string];
  readonly ofLists: () => Term;
  readonly ofObjects: () => Term;
}

/** Values that only may be lists or objects seldom are, and writing out that case would swamp the solver. */
function ofContainers(a: Value, b: Value, depth: number, { names, ofLists, ofObjects }: Relation): Term {
  const writtenOut = (): Term => or(both(a, b, "list", ofLists), both(a, b, "object", ofObjects));
  const isCertain = [a, b].some((value) => or(value.is("list"), value.is("object")) === TRUE);
  if (isCertain && depth < MAX_DEPTH) return writtenOut();
  const unknown = (): Term => {
    const [x, y] = [a.whole(), b.whole()];
    const define: Term["define"] = (query, holds) =>
      query.assume(query.bounds?.effort === "thorough" && depth === 0 ? equal(holds, writtenOut()) : not(holds));
    return x.key < y.key ? symbol("Bool", names[0], [x, y], define) : symbol("Bool", names[1], [y, x], define);
  };
  return or(both(a, b, "list", unknown), both(a, b, "object", unknown));
}

/** Deep equality. Values of different kinds are unequal. */
export function areSame(a: Value, b: Value, depth = 0): Term {
  const differ = (x: Value, y: Value): Term => not(areSame(x, y, depth + 1));
  const differAt = (key: Term): Term => and(or(hasKey(a, key), hasKey(b, key)), differ(a.field(key), b.field(key)));
  return or(
    and(a.is("null"), b.is("null")),
    both(a, b, "bool", () => equal(a.truth(), b.truth())),
    both(a, b, "number", () => equal(a.number(), b.number())),
    both(a, b, "string", () => equal(a.text(), b.text())),
    ofContainers(a, b, depth, {
      names: ["are_same", "are_same"],
      ofLists: () => and(equal(lengthOf(a.items()), lengthOf(b.items())), not(somePair(a.items(), b.items(), differ))),
      ofObjects: () => not(existsKey(differAt)),
    }),
  );
}

/** Whether `==` is an error: at some depth the kinds differ, and not by a null that is allowed. */
export function clash(a: Value, b: Value, nullable: readonly [boolean, boolean], depth = 0): Term {
  const [left, right] = nullable;
  const isExcused = or(left ? a.is("null") : FALSE, right ? b.is("null") : FALSE);
  const inside = (x: Value, y: Value): Term => clash(x, y, nullable, depth + 1);
  return or(
    not(or(anyOf(KINDS.map((kind) => and(a.is(kind), b.is(kind)))), isExcused)),
    ofContainers(a, b, depth, {
      names: [`clash_${left}_${right}`, `clash_${right}_${left}`],
      ofLists: () => somePair(a.items(), b.items(), inside),
      ofObjects: () => existsKey((key) => and(hasKey(a, key), hasKey(b, key), inside(a.field(key), b.field(key)))),
    }),
  );
}
