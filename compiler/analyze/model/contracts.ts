import type { ObjectShape, Shape, StringShape } from "../../../runtime/shape.ts";
import { meaningOf, policyHash } from "../../ir/hash.ts";
import type { Declarations } from "../../ir/program.ts";
import { definition, flatten, hasDefaults, optionsOfKind, resolve } from "../../ir/shapes.ts";
import { FORMATS } from "../../schema/formats.ts";
import { isExact } from "../../schema/lower.ts";
import { normalize } from "../../schema/normalize.ts";
import { mayBeOmitted } from "../../shapes.ts";
import { hasKey, lengthOf, someItem } from "../../symbolic/collections.ts";
import { areSame } from "../../symbolic/equality.ts";
import { callOpaque } from "../../symbolic/opaque.ts";
import { atMost, isInteger, real } from "../../symbolic/smt/numbers.ts";
import { existsKey } from "../../symbolic/smt/quantifiers.ts";
import {
  allOf,
  and,
  anyOf,
  equal,
  FALSE,
  nameFor,
  not,
  or,
  symbol,
  type Term,
  TRUE,
  text,
} from "../../symbolic/smt/term.ts";
import { lengthOfText, matches } from "../../symbolic/strings.ts";
import { choose, literal, ofFields, ofItems, select, type Value } from "../../symbolic/value.ts";

/** How often a recursive contract is written out inside itself. */
const MAX_UNFOLDINGS = 2;

const within = (size: () => Term, min: number | undefined, max: number | undefined): Term =>
  and(min === undefined ? TRUE : atMost(real(min), size()), max === undefined ? TRUE : atMost(size(), real(max)));

function fitsText(subject: Term, { minLength, maxLength, pattern, format }: StringShape): Term {
  const check = format && FORMATS.get(format)?.test;
  return and(
    within(() => lengthOfText(subject), minLength, maxLength),
    pattern ? matches(subject, pattern) : TRUE,
    check ? callOpaque({ name: `format ${format}`, compute: check }, [subject]).truth() : TRUE,
  );
}

const isDeclared = ({ fields }: ObjectShape, key: Term): Term =>
  anyOf(fields.map(({ name }) => equal(key, text(name))));

/** What one policy's contracts accept and fill in. With `open`, extra keys are ignored, as they are in a state. */
export class Contracts {
  readonly #declarations: Declarations;

  constructor(declarations: Declarations) {
    this.#declarations = declarations;
  }

  accepts(value: Value, shape: Shape, open: boolean, entered: readonly string[] = []): Term {
    const inner = (part: Value, of: Shape): Term => this.accepts(part, of, open, entered);
    switch (shape.kind) {
      case "any":
        return not(value.is("missing"));
      case "null":
      case "bool":
        return value.is(shape.kind);
      case "literal":
        return areSame(value, literal(shape.value));
      case "number":
        return and(
          value.is("number"),
          shape.integer ? isInteger(value.number()) : TRUE,
          within(value.number, shape.min, shape.max),
        );
      case "string":
        return and(value.is("string"), fitsText(value.text(), shape));
      case "list":
        return and(
          value.is("list"),
          within(() => lengthOf(value.items()), shape.minLength, shape.maxLength),
          not(someItem(value.items(), (item) => not(inner(item, shape.item)))),
        );
      case "object":
        return and(value.is("object"), this.#fitsFields(value, shape, open, inner));
      case "union":
        return anyOf(shape.options.map((option) => inner(value, option)));
      case "named":
        return this.#fitsNamed(value, shape.ref, open, entered);
    }
  }

  /** A value that fits the shape, with its defaults filled in. */
  filled(value: Value, shape: Shape, open: boolean): Value {
    const declarations = this.#declarations;
    if (!hasDefaults(declarations, shape)) return value;
    const target = resolve(declarations, shape);
    // Naming the result saves unfolding a recursive contract to describe it.
    const whole = (): Term =>
      symbol("Json", nameFor("filled", meaningOf(shape, declarations), `${open}`), [value.whole()]);
    if (target.kind === "list") {
      const items = value.items();
      const at = (slot: Term): Value => this.filled(items.at(slot), target.item, open);
      return { ...ofItems({ ...items, at }), is: value.is, whole };
    }
    if (target.kind === "object") {
      return { ...ofFields((key) => this.#filledField(value, target, key, open)), is: value.is, whole };
    }
    const options = flatten(declarations, target);
    const containers = (["object", "list"] as const).flatMap((kind) => optionsOfKind(declarations, options, kind));
    const cases = (open ? [false, true] : [false]).flatMap((mode) =>
      containers.map((option) => [this.accepts(value, option, mode), this.filled(value, option, mode)] as const),
    );
    return select(cases, value);
  }

  #filledField(object: Value, shape: ObjectShape, key: Term, open: boolean): Value {
    const given = object.field(key);
    const candidates = shape.fields.filter(({ name }) => key.constant === undefined || key.constant === name);
    const cases = candidates.map((field) => {
      const value = field.default === undefined ? given : choose(given.is("missing"), literal(field.default), given);
      return [equal(key, text(field.name)), this.filled(value, field.shape, open)] as const;
    });
    return select(cases, shape.rest ? this.filled(given, shape.rest, open) : given);
  }

  #fitsFields(value: Value, shape: ObjectShape, open: boolean, fits: (part: Value, of: Shape) => Term): Term {
    const declared = shape.fields.map((field) => {
      const part = value.field(text(field.name));
      return or(mayBeOmitted(field) ? part.is("missing") : FALSE, fits(part, field.shape));
    });
    const { rest } = shape;
    if (rest ? rest.kind === "any" : open) return allOf(declared);
    const names = new Set(shape.fields.map(({ name }) => name));
    const isStray = (key: Term): Term =>
      names.has(key.constant as string)
        ? FALSE
        : and(hasKey(value, key), not(isDeclared(shape, key)), rest ? not(fits(value.field(key), rest)) : TRUE);
    return allOf([...declared, not(existsKey(isStray))]);
  }

  #fitsNamed(value: Value, ref: string, open: boolean, entered: readonly string[]): Term {
    const { shape, schema } = definition(this.#declarations, ref);
    const unknownTest = (meaning: string, guess: (fits: Term) => Term): Term =>
      symbol("Bool", nameFor("fits", meaning, `${open}`), [value.whole()], (query, fits) => query.assume(guess(fits)));
    if (entered.filter((other) => other === ref).length >= MAX_UNFOLDINGS) {
      return and(not(value.is("missing")), unknownTest(policyHash(this.#declarations, ref), not));
    }
    const fits = this.accepts(value, shape, open, [...entered, ref]);
    if (schema === undefined || isExact(normalize(schema, { trusted: true }))) return fits;
    return and(
      fits,
      unknownTest(JSON.stringify(schema), (it) => it),
    );
  }
}
