import { type Anchor, anchor } from "../../../runtime/values/anchor.ts";
import { show } from "../../../runtime/values/show.ts";
import type { Request } from "./messages.ts";

/** A host holds as many anchors or sessions as it may. */
export class TooMany extends Error {
  override readonly name = "TooMany";
}

interface AnchorOptions {
  /** Numbers start after this. */
  readonly base?: number;
  readonly limit?: number;
  /** A quicker `anchor`, for a state that has just been read from a request. */
  readonly adopt?: (state: unknown) => Anchor;
}

export interface Anchors {
  add(request: Request): { readonly anchor: number; readonly hash: string };
  release(request: Request): true;
  /** The state that a request gives or names. */
  stateOf(request: Request): unknown;
  /** The same, for a call whose reply has the state's hash. */
  hashedStateOf(request: Request): unknown;
}

function refuse(request: Request): never {
  throw new TypeError(`There is no anchor ${show(request.anchor)}`);
}

/** The states that a host has sent ahead, by number. */
export function createAnchors({ base = 0, limit = Infinity, adopt }: AnchorOptions = {}): Anchors {
  const held = new Map<unknown, Anchor>();
  let last = base;

  function stateOf(request: Request): unknown {
    if (request.anchor === undefined) return request.state;
    if (request.state !== undefined) throw new TypeError("Give a state or an anchor, not both");
    return held.get(request.anchor) ?? refuse(request);
  }

  return {
    add({ state }) {
      if (held.size >= limit) throw new TooMany(`${limit} anchors are held already; release one`);
      const anchored = (adopt ?? anchor)(state);
      const added = { anchor: ++last, hash: anchored.hash };
      held.set(last, anchored);
      return added;
    },
    release: (request) => held.delete(request.anchor) || refuse(request),
    stateOf,
    hashedStateOf: (request) => (adopt && request.state !== undefined ? adopt(stateOf(request)) : stateOf(request)),
  };
}
