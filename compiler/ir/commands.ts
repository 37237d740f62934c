import type { Declared } from "./program.ts";

export interface CommandPolicy extends Declared {
  readonly kind: "commands";
}
