import type { Json, Kind } from "../../../runtime/json.ts";
import type { Shape } from "../../../runtime/shape.ts";
import type { CommandPolicy } from "../../ir/commands.ts";
import type { Declarations } from "../../ir/program.ts";
import { flatten, resolve } from "../../ir/shapes.ts";
import type { SampleHints } from "../../symbolic/samples.ts";
import type { Version } from "../outline.ts";

/** A type, with the version of the policy that its names belong to. */
export interface Typing {
  readonly shape: Shape;
  readonly declarations: Declarations;
}

/** A union's options, with their names looked up. */
export const optionsOf = ({ shape, declarations }: Typing): Typing[] =>
  flatten(declarations, shape).flatMap((option) => {
    const target = resolve(declarations, option);
    return target.kind === "union" ? optionsOf({ shape: target, declarations }) : { shape: target, declarations };
  });

/** A place in an input, such as "the image of any container", and what either version does with the value there. */
export class Slot {
  readonly #declared: Typing[] = [];
  readonly #inherited: () => Typing[];
  #typings: Typing[] | undefined;
  #item: Slot | undefined;
  readonly fields = new Map<string, Slot>();
  /** For an object that is looked into by keys that are computed: those keys, and the values under them. */
  computed: { readonly key: Slot; readonly value: Slot } | undefined;
  /** For the steps of a conversation: the slot of each tool's calls, and of the user's messages. */
  variants: Map<Json | undefined, Slot> | undefined;
  /** For a conversation: the call that it ends with. */
  last: Slot | undefined;
  isRead = false;
  /** The kinds that rules expect, with repeats. */
  readonly kinds: Kind[] = [];
  /** What it, or something computed from it, is compared with. Those that the edit brought or took are repeated. */
  readonly constants: Json[] = [];
  /** From the built-ins that it is given to. One that can fail `parses` it, and most other texts are errors. */
  readonly hints: (SampleHints & { readonly parses: boolean })[] = [];
  /** The command policies that judge it. */
  readonly commands: Version<CommandPolicy>[] = [];
  /** The slots whose values meet this one's, itself included. They share the array. */
  peers: Slot[] = [this];

  constructor(inherited: () => Typing[] = () => []) {
    this.#inherited = inherited;
  }

  /** It is fixed once it has been asked for. */
  get typings(): readonly Typing[] {
    this.#typings ??= [...this.#declared, ...this.#inherited()]
      .flatMap(optionsOf)
      .filter(({ shape }) => shape.kind !== "any");
    return this.#typings;
  }

  /** What the contracts fill in where it is absent. */
  defaults: () => Json[] = () => [];

  declare(typing: Typing): void {
    if (!this.#declared.some(({ shape }) => shape === typing.shape)) this.#declared.push(typing);
  }

  field(name: string): Slot {
    const known = this.fields.get(name);
    if (known) return known;
    const slot = this.#part(
      (shape) => shape.kind === "object" && (shape.fields.find((it) => it.name === name)?.shape ?? shape.rest),
    );
    slot.defaults = () =>
      this.typings
        .flatMap(({ shape }) => (shape.kind === "object" ? shape.fields : []))
        .flatMap((it) => (it.name === name && it.default !== undefined ? [it.default] : []));
    this.fields.set(name, slot);
    return slot;
  }

  item(): Slot {
    this.#item ??= this.#part((shape) => shape.kind === "list" && shape.item);
    return this.#item;
  }

  entries(): NonNullable<Slot["computed"]> {
    this.computed ??= { key: new Slot(), value: this.#part((shape) => shape.kind === "object" && shape.rest) };
    return this.computed;
  }

  meet(other: Slot): void {
    if (other.peers === this.peers) return;
    for (const peer of other.peers) {
      this.peers.push(peer);
      peer.peers = this.peers;
    }
  }

  #part(select: (shape: Shape) => Shape | false | undefined): Slot {
    return new Slot(() =>
      this.typings.flatMap(({ shape, declarations }) => {
        const part = select(shape);
        return part ? { shape: part, declarations } : [];
      }),
    );
  }
}
