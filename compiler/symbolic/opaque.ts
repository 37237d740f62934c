import { Fault } from "../../runtime/fault.ts";
import type { Json } from "../../runtime/json.ts";
import { toPlain } from "../../runtime/values/index.ts";
import { areSame } from "./equality.ts";
import { type SampleHints, samples } from "./samples.ts";
import { real } from "./smt/numbers.ts";
import type { Query } from "./smt/query.ts";
import { allOf, anyOf, equal, nameFor, symbol, type Term, TRUE, text } from "./smt/term.ts";
import { literal, MISSING, unknown, type Value } from "./value.ts";

/** The most calls of one function whose results the solver is told. */
const [MAX_ROWS, ROUGH_ROWS] = [400, 8];

/** A function of texts and numbers that is computed by the runtime, and that the solver knows only by examples. */
interface Opaque extends OpaqueTraits {
  readonly name: string;
  readonly compute: (...args: never[]) => unknown;
}

export interface OpaqueTraits extends SampleHints {
  /** How many calls to tell the solver of, if fewer than usual will do. */
  readonly rows?: number;
  /** Applied to its own result, it changes nothing. */
  readonly isIdempotent?: boolean;
  /** Tells the solver more about one call. True if an example then needs no argument from the samples. */
  readonly describe?: (query: Query, result: Value) => boolean;
}

/** Absent if the result is a number that no double holds, and `MISSING` for a fault. */
function resultFor({ compute }: Opaque, args: readonly Term[]): Value | undefined {
  const result = compute(...args.map((arg) => arg.constant as never));
  if (result instanceof Fault) return MISSING;
  const plain = toPlain(result);
  return plain instanceof Fault ? undefined : literal(plain as Json);
}

/** For each argument, the constants that it is tried with. */
function columnsFor(query: Query, hints: OpaqueTraits, args: readonly Term[]): Term[][] {
  const { texts, numbers } = query.roughness ? query.constants : samples(query, hints);
  const width = Math.floor(
    (query.roughness ? ROUGH_ROWS : (hints.rows ?? MAX_ROWS)) **
      (1 / args.filter((arg) => arg.constant === undefined).length),
  );
  return args.map((arg) => {
    if (arg.constant !== undefined) return [arg];
    return arg.sort === "Text" ? texts.slice(0, width).map(text) : numbers.slice(0, width).map(real);
  });
}

/** An object is compared field by field, since a fact about all its keys comes too late to be stated at any. */
const agrees = (call: Value, known: Value): Term =>
  known.keys
    ? allOf([call.is("object"), ...known.keys.map((key) => areSame(call.field(text(key)), known.field(text(key))))])
    : areSame(call, known);

/** A call's result, which is missing if the call is a fault. */
export function callOpaque(opaque: Opaque, args: readonly Term[]): Value {
  const known = args.every((arg) => arg.constant !== undefined) ? resultFor(opaque, args) : undefined;
  if (known) return known;
  const name = nameFor("call", opaque.name, ...args.map((arg) => arg.sort));

  function tabulate(query: Query, columns: readonly Term[][]): void {
    const rows = columns.reduce<Term[][]>(
      (all, column) => all.flatMap((row) => column.map((it) => [...row, it])),
      [[]],
    );
    for (const row of rows) {
      const [call, result] = [unknown(symbol("Json", name, row)), resultFor(opaque, row)];
      query.know(result === MISSING ? call.is("missing") : result ? agrees(call, result) : TRUE);
    }
  }

  function define(query: Query): void {
    // There are no samples of lists and objects.
    if (args.some((arg) => arg.sort === "Json")) return;
    const columns = columnsFor(query, opaque, args);
    const table = `${name} ${args.map((arg) => (arg.constant === undefined ? "" : arg.key))}`;
    // A table over two unknowns is too sparse to prove anything, and slows the solver down.
    const helps = query.bounds !== undefined || args.filter((arg) => arg.constant === undefined).length < 2;
    if (helps && query.join(table, args).length === 0) tabulate(query, columns);
    if (opaque.isIdempotent) query.know(equal(unknown(symbol("Json", name, [result.text()])).text(), result.text()));
    if (opaque.describe?.(query, result)) return;
    query.assume(allOf(args.map((arg, at) => anyOf((columns[at] as Term[]).map((sample) => equal(arg, sample))))));
  }

  const result: Value = unknown(symbol("Json", name, args, (query) => query.later(() => define(query), "samples")));
  return result;
}
