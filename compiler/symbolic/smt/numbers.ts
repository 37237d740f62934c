import { toRational } from "../../../runtime/values/exact.ts";
import { and, apply, bool, equal, implies, ite, not, signed, symbol, type Term, TRUE } from "./term.ts";

/** The decimal that the number prints as. Every number is a real, including positions and lengths. */
export function real(value: number): Term {
  const { n, d } = toRational(value);
  const size = d === 1n ? `${n}.0` : `(/ ${n}.0 ${d}.0)`;
  return { ...apply("Real", value < 0 ? `(- ${size})` : size), constant: value, isNeverNegative: value >= 0 };
}

export const ZERO = real(0);
export const ONE = real(1);

const isSmallInteger = ({ constant }: Term): boolean =>
  Number.isInteger(constant) && Math.abs(Number(constant)) < 2 ** 50;

export function plus(a: Term, b: Term): Term {
  if (isSmallInteger(a) && isSmallInteger(b)) return real(Number(a.constant) + Number(b.constant));
  if (a.constant === 0) return b;
  return b.constant === 0 ? a : signed(apply("Real", "+", a, b), a, b);
}

export const negate = (x: Term): Term =>
  typeof x.constant === "number" ? real(0 - x.constant) : apply("Real", "-", x);

export const minus = (a: Term, b: Term): Term => plus(a, negate(b));

export function times(a: Term, b: Term): Term {
  // Multiplying each branch keeps a product with a sign or a count linear.
  const [condition, ifTrue, ifFalse] = a.operator === "ite" ? a.args : [];
  if (condition && ifTrue?.constant !== undefined && ifFalse?.constant !== undefined) {
    return ite(condition, times(ifTrue, b), times(ifFalse, b));
  }
  if (a.constant !== undefined || b.constant !== undefined) return signed(apply("Real", "*", a, b), a, b);
  return a.key < b.key ? nonlinear("*", a, b) : nonlinear("*", b, a);
}

export const divide = (a: Term, b: Term): Term =>
  b.constant ? signed(apply("Real", "/", a, b), a, b) : nonlinear("/", a, b);

/** These can stall the solver, so a rough query knows only their sign. Dividing by zero is an error, and any value will do. */
function nonlinear(operator: "*" | "/", a: Term, b: Term): Term {
  const result = symbol("Real", operator === "*" ? "product" : "quotient", [a, b], (query, self) => {
    query.know(implies(and(...[a, b].map((x) => (x.isNeverNegative ? TRUE : atMost(ZERO, x)))), atMost(ZERO, self)));
    if (!query.roughness) query.know(equal(self, apply("Real", operator, a, b)));
  });
  return signed(result, a, b);
}

export function below(a: Term, b: Term): Term {
  if (typeof a.constant === "number" && typeof b.constant === "number") return bool(a.constant < b.constant);
  return apply("Bool", "<", a, b);
}

export const atMost = (a: Term, b: Term): Term => not(below(b, a));

/** Whether a list of this length has the position. */
export const inRange = (position: Term, length: Term): Term =>
  and(isInteger(position), atMost(ZERO, position), below(position, length));

export const fromInt = (x: Term): Term => signed(apply("Real", "to_real", x), x);

export function isInteger(x: Term): Term {
  if (typeof x.constant === "number") return bool(Number.isInteger(x.constant));
  return x.operator === "to_real" ? bool(true) : apply("Bool", "is_int", x);
}

export const floor = (x: Term): Term => fromInt(apply("Int", "to_int", x));

export const smaller = (a: Term, b: Term): Term => ite(below(b, a), b, a);
export const larger = (a: Term, b: Term): Term => ite(below(a, b), b, a);

/** It takes the dividend's sign. */
export function remainder(a: Term, b: Term): Term {
  const general = minus(a, times(b, symmetric(divide(a, b), floor)));
  if (!isSmallInteger(b) || b.constant === 0) return general;
  // The solver is far better at the remainders of integers.
  const modulo = (x: Term): Term => fromInt(apply("Int", "mod", x, apply("Int", `${Math.abs(Number(b.constant))}`)));
  const whole = apply("Int", "to_int", a);
  const ofWhole = ite(below(a, ZERO), negate(modulo(apply("Int", "-", whole))), modulo(whole));
  return ite(isInteger(a), ofWhole, general);
}

/** Applies `change` to the number without its sign, then puts the sign back. */
export const symmetric = (x: Term, change: (size: Term) => Term): Term =>
  ite(below(x, ZERO), negate(change(negate(x))), change(x));
