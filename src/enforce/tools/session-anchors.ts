import { createHash } from "node:crypto";
import { Anchor, canonical } from "../../../runtime/values/index.ts";

interface SessionState {
  readonly history: readonly unknown[];
}

/**
 * Like `anchor`, for states that each list one more call than the last. The hash is the same,
 * but it goes on from the last state's calls if the canonical text is unchanged up to there.
 */
export function sessionAnchors(): <State extends SessionState>(state: State) => Anchor {
  let hash = createHash("sha256");
  let hashed = { opening: "", calls: [] as readonly unknown[] };

  class SessionAnchor extends Anchor<SessionState> {
    override get hash(): string {
      const calls = this.value.history;
      const opening = textOf(this.value, (key) => key <= "history").slice(0, -"]}".length);
      const closing = textOf(this.value, (key) => key >= "history").slice('{"history":['.length);
      const goesOn = opening === hashed.opening && hashed.calls.every((call, index) => call === calls[index]);
      if (!goesOn) hash = createHash("sha256").update(opening);
      for (let index = goesOn ? hashed.calls.length : 0; index < calls.length; index++) {
        hash.update((index > 0 ? "," : "") + canonical(calls[index]));
      }
      hashed = { opening, calls };
      return hash.copy().update(closing).digest("hex");
    }
  }
  return (state) => new SessionAnchor(state);
}

/** The canonical text of some of the state's fields, with no calls. */
function textOf(state: SessionState, isWanted: (key: string) => boolean): string {
  return canonical(Object.fromEntries(Object.entries({ ...state, history: [] }).filter(([key]) => isWanted(key))));
}
