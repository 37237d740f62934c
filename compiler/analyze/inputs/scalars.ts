import type { Json, Scalar } from "../../../runtime/json.ts";
import type { NumberShape, StringShape } from "../../../runtime/shape.ts";
import { FORMATS } from "../../schema/formats.ts";
import { around, FORMATTED, spellings, textsOfLength } from "../../symbolic/samples.ts";
import { specimensOf } from "./flow.ts";
import { Lines } from "./lines.ts";
import type { Random } from "./random.ts";
import type { Slot } from "./slot.ts";

const WORDS = ["a", "b", "c"];

/** How much more often a constant of the edit is chosen. */
const EDIT_WEIGHT = 3;

/** What is known of a slot's values: its own constants, those of its peers, and what its types allow. */
interface Stock {
  readonly own: readonly Json[];
  readonly shared: readonly Json[];
  readonly numbers: readonly number[];
  readonly lines: Lines | undefined;
}

function boundsOf({ typings }: Slot): Json[] {
  return typings.flatMap(({ shape }): Json[] => {
    if (shape.kind === "literal") return [shape.value];
    if (shape.kind === "number") return [shape.min ?? [], shape.max ?? []].flat();
    if (shape.kind !== "string" && shape.kind !== "list") return [];
    const specimens = shape.kind === "string" && shape.pattern ? specimensOf(shape.pattern) : [];
    return [shape.minLength ?? [], shape.maxLength ?? [], specimens].flat();
  });
}

/** Makes up the texts and numbers of one input at a time: those that rules name, and those that it already has. */
export class Scalars {
  readonly #random: Random;
  readonly #edited: ReadonlySet<Json>;
  readonly #stocks = new Map<Slot, Stock>();
  /** What the input so far has in each group of peers. */
  readonly #used = new Map<readonly Slot[], Scalar[]>();

  constructor(random: Random, edited: ReadonlySet<Json>) {
    this.#random = random;
    this.#edited = edited;
  }

  forget(): void {
    this.#used.clear();
  }

  used({ peers }: Slot): Scalar[] {
    return this.#used.get(peers) ?? (this.#used.set(peers, []).get(peers) as Scalar[]);
  }

  note<Value extends Scalar>(slot: Slot, value: Value): Value {
    const used = this.used(slot);
    if (used.length < 50 && !used.includes(value)) used.push(value);
    return value;
  }

  stock(slot: Slot): Stock {
    let stock = this.#stocks.get(slot);
    if (!stock) {
      const weighed = (it: Slot): Json[] =>
        [
          ...it.constants,
          ...boundsOf(it),
          ...it
            .defaults()
            .flat()
            .filter((value) => typeof value !== "object"),
        ].flatMap((value) => Array(this.#edited.has(value) ? EDIT_WEIGHT : 1).fill(value));
      const [own, shared] = [weighed(slot), slot.peers.slice(0, 100).flatMap(weighed)];
      const lines = slot.commands.length > 0 ? new Lines(...slot.commands) : undefined;
      stock = { own, shared, lines, numbers: shared.filter((it) => typeof it === "number") };
      this.#stocks.set(slot, stock);
    }
    return stock;
  }

  number(slot: Slot, { integer, min = -Infinity, max = Infinity }: NumberShape = { kind: "number" }): number {
    const random = this.#random;
    const known = (): number => this.#known(slot, "number") ?? random.pick([0, 1, 1, 2, 3, 5, 10, 100]);
    const [x, y] = [known(), known()];
    const hinted = random.pick(random.pick(slot.hints)?.numbers ?? []);
    if (hinted !== undefined && random.chance(0.7)) return hinted;
    const beside = random.pick([x + 0.5, x - 0.5, x + 0.001, x - 0.001, -x, -1, x * 2, x / 2, Math.round(x * 0.9)]);
    const combined = random.pick([
      x + y,
      x + y,
      x - y,
      x - y,
      x * y,
      Math.round(x / (y || 1)),
      Math.round((x + y) / 2),
    ]);
    const chosen = random.pick([x, x, x, x + 1, x - 1, beside, combined, combined]);
    const fitting = Math.max(min, Math.min(max, integer ? Math.round(chosen) : Number(chosen.toPrecision(15))));
    return Number.isFinite(fitting) ? fitting + 0 : 0;
  }

  /** A length beside one that a rule or a contract names. */
  length(slot: Slot): number | undefined {
    const named = this.#random.pick(this.stock(slot).numbers);
    const length = named === undefined ? undefined : this.#random.pick(around(named));
    return length !== undefined && Number.isInteger(length) && length >= 0 && length <= 2_000 ? length : undefined;
  }

  text(slot: Slot, { format, pattern, minLength = 0, maxLength }: StringShape = { kind: "string" }): string {
    const random = this.#random;
    const test = format && FORMATS.get(format)?.test;
    const text = pattern && random.chance(0.7) ? this.#piece(slot) : this.#compose(slot);
    if (test && !test(text)) return random.pick(FORMATTED.filter(test)) ?? text;
    return text.padEnd(Math.min(minLength, 20_000), "a").slice(0, maxLength);
  }

  /** A text that differs a little. */
  near(slot: Slot, text: string): string {
    const random = this.#random;
    const [piece, at] = [this.#piece(slot), random.below(text.length + 1)];
    const [start, end] = [text.slice(0, at), text.slice(at)];
    const joined = [text + piece, text + piece, piece + text, `${text} ${piece}`, `${text}/a`, start + piece + end];
    return random.pick([...joined, start, end, text.slice(0, -1), random.pick(spellings(text))]) as string;
  }

  #known<Type extends "number" | "string">(slot: Slot, type: Type) {
    const random = this.#random;
    const { own, shared } = this.stock(slot);
    const used = this.used(slot);
    const order = random.pick([[own, used, shared], [own, shared], [used, own, shared], [used, shared], []]);
    for (const values of order) {
      for (let tries = 0; tries < 3; tries++) {
        const value = random.pick(values);
        if (typeof value === type) return value as Type extends "number" ? number : string;
      }
    }
    return undefined;
  }

  #piece(slot: Slot): string {
    return this.#known(slot, "string") ?? (this.#random.pick(WORDS) as string);
  }

  #compose(slot: Slot): string {
    const random = this.#random;
    const { lines, numbers } = this.stock(slot);
    if (lines && random.chance(0.9)) return lines.next();
    const { likely, likeliest = likely, parses } = random.pick(slot.hints) ?? {};
    if (likeliest && random.chance(parses ? 0.65 : 0.2)) {
      const hinted = likeliest([this.#piece(slot)], [this.note(slot, this.number(slot))]);
      // Those that were made from the arguments come last.
      const text = random.pick(random.chance(0.5) ? hinted.slice(-3) : hinted);
      if (text !== undefined) return text;
    }
    if (random.chance(parses ? 0.6 : 0.3)) return this.#piece(slot);
    if (random.chance(0.2))
      return (
        (random.chance(0.5) && numbers.length > 0 ? `${this.number(slot)}` : this.#piece(slot)) +
        random.pick(["", this.#piece(slot), this.#piece(slot)])
      );
    if (numbers.length > 0 && random.chance(0.2)) return random.pick(textsOfLength([this.number(slot)])) as string;
    if (random.chance(0.03)) return random.pick(["", random.pick(FORMATTED) as string]);
    let text = this.#piece(slot);
    for (let changes = random.pick([0, 0, 0, 1, 1, 2]); changes > 0; changes--) text = this.near(slot, text);
    return text;
  }
}
