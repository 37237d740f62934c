import type { DecideOptions } from "../../../runtime/command/types.ts";
import type { Json, Scalar } from "../../../runtime/json.ts";

/** What a ruleset, a contract or a command policy is asked about. For the last, `proposal` is the command. */
export interface Input {
  readonly proposal: Json;
  readonly state?: Json | undefined;
  readonly options?: Omit<DecideOptions, "state"> | undefined;
}

/** A value somewhere in an input. */
export interface Place {
  readonly value: Json;
  /** The input with another value there, or with none. */
  readonly put: (value: Json | undefined) => Input;
}

function* placesIn({ value, put }: Place): Generator<Place> {
  yield { value, put };
  if (typeof value !== "object" || value === null) return;
  const entries = Object.entries(value);
  for (const [position, [key, part]] of entries.entries()) {
    const putPart = (other: Json | undefined): Input => {
      const kept = [...entries];
      kept.splice(position, 1, ...(other === undefined ? [] : [[key, other] as [string, Json]]));
      return put(Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept));
    };
    yield* placesIn({ value: part, put: putPart });
  }
}

/** Every value in the proposal and the state, each before its parts. */
export function placesOf(input: Input): Place[] {
  const { proposal, state } = input;
  return [
    ...placesIn({ value: proposal, put: (other) => ({ ...input, proposal: other === undefined ? proposal : other }) }),
    ...(state === undefined ? [] : placesIn({ value: state, put: (other) => ({ ...input, state: other }) })),
  ];
}

export const scalarsOf = (input: Input): Scalar[] =>
  placesOf(input).flatMap(({ value }) => (typeof value === "object" && value !== null ? [] : [value]));
