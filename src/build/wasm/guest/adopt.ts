import { Anchor, anchor } from "../../../../runtime/values/anchor.ts";
import { markConstant } from "../../../../runtime/values/snapshot.ts";
import { hashNatively } from "./sha256.ts";

/** Is shown each object, and each list that is long enough to be worth an index. */
const keysOf = (part: object): unknown => (Array.isArray(part) ? markConstant(part) : Object.keys(part).sort());

/** Anchors a state that a request brought. It has been read strictly and nothing else holds it, so it needs no copy. */
export const adopt = (state: unknown): Anchor =>
  state === undefined || Anchor.is(state) ? anchor(state) : Anchor.adopt(state, hashNatively(state, keysOf));
