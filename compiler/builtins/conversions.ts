import * as runtime from "../../runtime/values/index.ts";
import { NUMBER, STRING } from "../shapes.ts";
import { around } from "../symbolic/samples.ts";
import { text as constant, ite, type Term } from "../symbolic/smt/term.ts";
import { choose, ofNumber, ofText, type Result, safe, type Value } from "../symbolic/value.ts";
import { type BuiltinParameter, type Builtins, type TextFormat, text } from "./entry.ts";

/** Texts that give the numbers that the rules name, and those beside them. */
const written =
  (unit: string) =>
  (_: unknown, numbers: readonly number[]): string[] =>
    [0, ...numbers].flatMap(around).map((x) => `${x}${unit}`);

/** A value that is a string or a number, as each. */
const views = (value: Value) => ({ asText: [ofText(value.text())], asNumber: [ofNumber(value.number())] });

const either = (condition: Term, ifTrue: Result, ifFalse: Result): Result => ({
  value: choose(condition, ifTrue.value, ifFalse.value),
  error: ite(condition, ifTrue.error, ifFalse.error),
});

const textOrNumber = (format: TextFormat): BuiltinParameter => ({ name: "text", kinds: ["string", "number"], format });

export const CONVERSIONS = {
  number: {
    form: "function",
    params: [
      textOrNumber({
        noun: "a number",
        help: "write a decimal, such as `12`, `-0.5` or `1e6`",
        read: runtime.toNumber,
      }),
    ],
    result: NUMBER,
    doc: "The decimal that the text spells, exactly, with nothing around it. A number stays as it is.",
    code: "toNumber",
    fallible: true,
    makesFractions: true,
    model: ([x], opaque) => either(x.is("number"), safe(x), opaque({ likely: written("") }, views(x).asText)),
  },
  string: {
    form: "function",
    params: [{ name: "x", kinds: ["string", "number", "bool"] }],
    result: STRING,
    doc: "A number or a bool as JSON writes it. A decimal that never ends is an error.",
    code: "toText",
    fallible: true,
    model([x], opaque) {
      const others = ofText(ite(x.is("bool"), ite(x.truth(), constant("true"), constant("false")), x.text()));
      return either(x.is("number"), opaque({}, views(x).asNumber), safe(others));
    },
  },
  quantity: {
    form: "function",
    params: [
      textOrNumber({
        noun: "a quantity",
        help: "write it as Kubernetes does, such as `512Mi`, `250m` or `2`",
        read: runtime.quantity,
      }),
    ],
    result: NUMBER,
    doc: "A Kubernetes quantity, such as `512Mi` or `250m`, as a number.",
    code: "quantity",
    fallible: true,
    makesFractions: true,
    model([x], opaque) {
      const { asNumber, asText } = views(x);
      return either(x.is("number"), opaque({}, asNumber), opaque({ likely: written("") }, asText));
    },
  },
  duration: {
    form: "function",
    params: [
      text("text", {
        noun: "a duration",
        help: "write numbers with `d`, `h`, `m`, `s`, `ms`, `us` or `ns`, such as `1h30m`",
        read: runtime.duration,
      }),
    ],
    result: NUMBER,
    doc: "A duration as Go writes it, such as `1h30m`, in milliseconds; `d` is 24 hours.",
    code: "duration",
    fallible: true,
    makesFractions: true,
    model: (_, opaque) => opaque({ likely: written("ms") }),
  },
} satisfies Builtins;
