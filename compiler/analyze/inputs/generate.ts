import { isObject, type Json, type Kind } from "../../../runtime/json.ts";
import type { ListShape, ObjectShape, Shape } from "../../../runtime/shape.ts";
import { kindOf, mayBeOmitted, type Option, PLAIN } from "../../shapes.ts";
import type { Input } from "./input.ts";
import { Random } from "./random.ts";
import { Scalars } from "./scalars.ts";
import type { Sketch } from "./sketch.ts";
import { optionsOf, type Slot, type Typing } from "./slot.ts";

const ODD_VALUES: readonly Json[] = [null, true, false, 0, "", "a", [], {}];

/** Below this depth, and past so many values, only what a contract demands is made. */
const MAX_DEPTH = 12;
const MAX_VALUES = 400;

/** Of a long list or a large map, only so many parts are changed. */
const MAX_PARTS = 12;

type Fields = Record<string, Json>;

/** One way to change an input. */
interface Change {
  readonly weight: number;
  readonly make: () => Input;
}

type Put = (value: Json | undefined) => Input;

const without = (object: Fields, name: string): Fields =>
  Object.fromEntries(Object.entries(object).filter(([key]) => key !== name));

const kindOfValue = (value: Json): Kind =>
  typeof value === "object" && value
    ? Array.isArray(value)
      ? "list"
      : "object"
    : value === null
      ? "null"
      : (kindOf({ kind: "literal", value }) as Kind);

const commonest = (kinds: readonly Kind[]): Kind | undefined => {
  const count = (kind: Kind): number => kinds.filter((it) => it === kind).length;
  return [...new Set(kinds)].sort((a, b) => count(b) - count(a))[0];
};

/** Whether the two versions' contracts say different things of the value itself. */
function isRetyped({ typings }: Slot): boolean {
  const brief = (shape: Shape): string =>
    JSON.stringify(shape, (key, value) => (key === "shape" || key === "item" || key === "rest" ? true : value));
  const versions = [...new Set(typings.map(({ declarations }) => declarations))];
  const said = versions.map((version) => typings.flatMap((it) => (it.declarations === version ? brief(it.shape) : [])));
  return new Set(said.map((all) => [...new Set(all)].join())).size > 1;
}

/** Makes up inputs that fit a sketch, and changes others a little. */
export class Generator {
  readonly #sketch: Sketch;
  readonly #random = new Random();
  readonly #scalars: Scalars;
  readonly #weights = new Map<Slot, number>();
  #room = MAX_VALUES;

  constructor(sketch: Sketch) {
    this.#sketch = sketch;
    this.#scalars = new Scalars(this.#random, sketch.edited);
  }

  fresh(): Input {
    const { proposal, state } = this.#sketch;
    this.#scalars.forget();
    this.#room = MAX_VALUES;
    return { proposal: this.#make(proposal, 0), state: state.isRead ? this.#make(state, 0) : undefined };
  }

  mutate(input: Input): Input {
    const { proposal, state } = this.#sketch;
    const changes: Change[] = [];
    this.#scalars.forget();
    this.#room = MAX_VALUES;
    this.#survey(input.proposal, proposal, (other) => ({ ...input, proposal: other ?? input.proposal }), changes);
    if (state.isRead) this.#survey(input.state ?? {}, state, (other) => ({ ...input, state: other }), changes);
    let rest = (this.#random.below(1e6) / 1e6) * changes.reduce((total, { weight }) => total + weight, 0);
    for (const { weight, make } of changes) {
      rest -= weight;
      if (rest < 0) return make();
    }
    return this.fresh();
  }

  /** How much a change to the value may matter. */
  #weight(slot: Slot): number {
    let weight = this.#weights.get(slot);
    if (weight === undefined) {
      const isEdited = isRetyped(slot) || slot.constants.some((it) => this.#sketch.edited.has(it));
      weight = isEdited ? 3 : slot.isRead ? 1 : 0.1;
      this.#weights.set(slot, weight);
    }
    return weight;
  }

  #shapeFor(slot: Slot, given: Typing | undefined): Typing | { shape: Shape } {
    const random = this.#random;
    const typing = random.pick(given && given.shape.kind !== "any" ? optionsOf(given) : slot.typings);
    if (typing && typing.shape.kind !== "any") return typing;
    const kindOfPeer = (peer: Slot): Kind | undefined => {
      const shape = random.pick(peer.typings)?.shape;
      const kind = shape ? kindOf(shape as Option) : random.pick(peer.kinds);
      return kind === "any" || kind === "list" ? undefined : kind;
    };
    const constant = random.pick(this.#scalars.stock(slot).shared);
    const kind =
      (random.chance(0.9) ? commonest(slot.kinds) : random.pick(slot.kinds)) ??
      (constant === undefined ? kindOfPeer(random.pick(slot.peers) as Slot) : kindOfValue(constant));
    return { shape: PLAIN[kind ?? random.pick(["string", "string", "number"] as const)] };
  }

  #make(slot: Slot, depth: number, given?: Typing): Json {
    const random = this.#random;
    const scalars = this.#scalars;
    const variant = random.pick([...(slot.variants?.values() ?? [])]);
    if (variant) return this.#make(variant, depth);
    if (depth > 2 * MAX_DEPTH) return null;
    this.#room--;
    const typing = this.#shapeFor(slot, given);
    const part = (shape: Shape | undefined): Typing | undefined =>
      shape && "declarations" in typing ? { ...typing, shape } : undefined;
    const { shape } = typing;
    const whole = random.pick(slot.constants);
    if (typeof whole === "object" && whole && random.chance(0.4)) return whole;
    switch (shape.kind) {
      case "literal":
        return scalars.note(slot, shape.value);
      case "bool":
        return random.chance(0.5);
      case "number":
        return scalars.note(slot, scalars.number(slot, shape));
      case "string":
        return scalars.note(slot, scalars.text(slot, shape));
      case "list":
        return this.#list(slot, shape, depth, part(shape.item));
      case "object":
        return this.#object(slot, shape, depth, part);
      default:
        return null;
    }
  }

  #hasRoom(depth: number): boolean {
    return depth < MAX_DEPTH && this.#room > 0;
  }

  #list(slot: Slot, { minLength = 0, maxLength = Infinity }: ListShape, depth: number, typing?: Typing): Json[] {
    const wanted =
      this.#hasRoom(depth) && slot.item().variants?.size !== 0 ? this.#random.pick([0, 1, 1, 1, 2, 2, 3]) : 0;
    const length = Math.min(Math.max(wanted, minLength), maxLength, 2_000);
    const items = Array.from({ length }, () => this.#make(slot.item(), depth + 1, typing));
    return slot.last ? [...items, this.#make(slot.last, depth + 1)] : items;
  }

  #object(slot: Slot, shape: ObjectShape, depth: number, part: (shape?: Shape) => Typing | undefined): Fields {
    const random = this.#random;
    const entries = new Map<string, Json>();
    const add = (name: string, child: Slot, of: Shape | undefined, probability: number): void => {
      if (!entries.has(name) && (probability === 1 || (this.#hasRoom(depth) && random.chance(probability))))
        entries.set(name, this.#make(child, depth + 1, part(of)));
    };
    for (const field of shape.fields) {
      const child = slot.field(field.name);
      add(field.name, child, field.shape, mayBeOmitted(field) ? (this.#weight(child) < 1 ? 0.05 : 0.7) : 1);
    }
    if (!shape.rest) return Object.fromEntries(entries);
    const declared = new Set(shape.fields.map(({ name }) => name));
    for (const [name, child] of slot.fields)
      if (child.isRead && !declared.has(name)) add(name, child, shape.rest, 0.95);
    if (slot.computed || shape.rest.kind !== "any") {
      const { key, value } = slot.entries();
      const keys = this.#scalars.used(key);
      for (let count = random.pick([0, 0, 1, 2]); count > 0; count--) this.#scalars.note(key, this.#scalars.text(key));
      const named = key.constants.slice(0, 8);
      // A value may name more keys, which this loop then reaches.
      for (const name of keys) if (typeof name === "string" && entries.size < 8) add(name, value, shape.rest, 0.9);
      for (const name of named) if (typeof name === "string") add(name, value, shape.rest, 0.5);
    }
    return Object.fromEntries(entries);
  }

  /** Notes the scalars in a value, and lists the ways to change it. */
  #survey(value: Json, place: Slot, put: Put, changes: Change[]): void {
    const random = this.#random;
    const scalars = this.#scalars;
    const slot = (isObject(value) && place.variants?.get(value.tool as Json)) || place;
    const weight = this.#weight(slot);
    const offer = (share: number, make: () => Json | undefined): void => {
      changes.push({ weight: weight * share, make: () => put(make()) });
    };
    offer(0.05, () => (random.chance(0.3) ? undefined : random.pick(ODD_VALUES)));
    if (Array.isArray(value)) {
      this.#surveyList(value, slot, put, changes, offer);
    } else if (isObject(value)) {
      offer(0.2, () => this.#make(slot, 2));
      offer(0.02, () => ({ ...value, other: "a" }));
      this.#surveyObject(value as Fields, slot, put, changes);
    } else {
      scalars.note(slot, value as string);
      offer(1, () => (typeof value === "boolean" && random.chance(0.8) ? !value : this.#make(slot, 2)));
      // These are not held to the contract.
      if (typeof value === "string")
        offer(0.5, () => (random.chance(0.7) ? scalars.near(slot, value) : scalars.text(slot)));
      if (typeof value === "number") offer(0.5, () => scalars.number(slot));
    }
  }

  #surveyList(
    list: Json[],
    slot: Slot,
    put: Put,
    changes: Change[],
    offer: (share: number, make: () => Json) => void,
  ): void {
    const random = this.#random;
    // A conversation keeps its last step.
    const open = list.length - (slot.last ? 1 : 0);
    if (slot.item().variants?.size !== 0)
      offer(0.5, () => list.toSpliced(random.below(open + 1), 0, this.#make(slot.item(), 2)));
    if (list.length > 0) {
      offer(0.3, () => {
        const at = random.below(list.length);
        const length = (random.chance(0.6) && this.#scalars.length(slot)) || list.length + 1;
        const rest = random.chance(0.5) ? list.length : 1;
        return list.toSpliced(at, 0, ...Array<Json>(Math.max(1, length - rest)).fill(list[at] as Json));
      });
    }
    if (open > 0)
      offer(0.3, () => list.toSpliced(random.below(open), random.pick([1, 1, open]) > 1 && !slot.last ? open : 1));
    for (const [at, item] of list.entries()) {
      if (at >= MAX_PARTS && at < list.length - 1) continue;
      const putItem: Put = (other) => put(other === undefined ? list.toSpliced(at, 1) : list.with(at, other));
      this.#survey(item, (at === open && slot.last) || slot.item(), putItem, changes);
    }
  }

  #surveyObject(object: Fields, slot: Slot, put: Put, changes: Change[]): void {
    const putField =
      (name: string): Put =>
      (other) =>
        put(other === undefined ? without(object, name) : { ...object, [name]: other });
    const declared = slot.typings.flatMap(({ shape }) => (shape.kind === "object" ? shape.fields : []));
    for (const { name } of declared) slot.field(name);
    for (const [name, child] of slot.fields) {
      const weight = this.#weight(child);
      if (!Object.hasOwn(object, name)) {
        changes.push({ weight: weight * 0.7, make: () => putField(name)(this.#make(child, 2)) });
        continue;
      }
      changes.push({ weight: weight * 0.1, make: () => putField(name)(undefined) });
      this.#survey(object[name] as Json, child, putField(name), changes);
    }
    if (!slot.computed) return;
    const { key, value } = slot.computed;
    const scalars = this.#scalars;
    const [wanted, keys] = [[...scalars.used(key)], Object.keys(object).filter((name) => !slot.fields.has(name))];
    for (const name of new Set([...keys.filter((it) => wanted.includes(it)), ...keys].slice(0, MAX_PARTS))) {
      this.#survey(object[scalars.note(key, name)] as Json, value, putField(name), changes);
    }
    const newKey = (): string => {
      const lacking = scalars.used(key).filter((it) => typeof it === "string" && !Object.hasOwn(object, it));
      return (this.#random.chance(0.7) && (this.#random.pick(lacking) as string)) || scalars.text(key);
    };
    changes.push({ weight: 1, make: () => putField(newKey())(this.#make(value, 2)) });
  }
}
