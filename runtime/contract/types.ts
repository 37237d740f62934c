import type { Shape } from "../shape.ts";

export interface Violation {
  /** Such as `items[2].sku`; empty for the value itself. */
  readonly path: string;
  readonly code: string;
  /** One line that names the path and is safe to show to the model. */
  readonly message: string;
  /** The readings that repair refused to choose between. */
  readonly candidates?: readonly string[];
}

/** All that the runtime knows of a contract. Generated code builds one per contract. */
export interface Schema {
  readonly name: string;
  readonly root: Shape;
  /** The target of each `named` shape. */
  readonly definitions: ReadonlyMap<string, Shape>;
  /** Generated code, with the last word on validity. */
  readonly is: (value: unknown) => boolean;
}
