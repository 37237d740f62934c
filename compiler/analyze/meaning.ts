import { policyHash } from "../ir/hash.ts";
import type { Declaration, Declarations } from "../ir/program.ts";

/** No declaration has this id, since it is not a name. */
const PART = "(part)";

/** A hash of a part of the IR and all that it refers to, which layout and comments do not change. */
export function meaningOf(part: object, declarations: Declarations): string {
  return policyHash(
    { declaration: (id) => (id === PART ? (part as Declaration) : declarations.declaration(id)) },
    PART,
  );
}
