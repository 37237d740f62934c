/** The part of an anchor that holds its state. Code that only reads the state need not bring in hashing. */
export class Frozen<T> {
  readonly #brand = true;
  /** A deep-frozen copy of the state. */
  readonly value: T;

  constructor(value: T) {
    this.value = value;
  }

  /** @internal */
  static unwrap(state: unknown): unknown {
    return typeof state === "object" && state !== null && #brand in state ? state.value : state;
  }
}
