import type { LinkifyIt } from "linkify-it";
import linkify from "./linkify.lazy.ts";

let finder: LinkifyIt | undefined;

/** The URLs and bare host names that a mail or chat client would make clickable, as they are written. */
export function links(text: string): string[] {
  if (!finder) {
    const { LinkifyIt, tlds } = linkify();
    // Its own short list of domains would miss `evil.xyz`, and a link that is missed is one that no rule checks.
    finder = new LinkifyIt({ fuzzyLink: true, fuzzyIP: true, urlAuth: true, maxLength: Infinity, tlds });
  }
  return (finder.match(text) ?? []).filter(({ schema }) => schema !== "mailto:").map(({ raw }) => raw);
}
