import type { LinkifyIt } from "linkify-it";
import linkify from "./linkify.lazy.ts";

interface Found {
  readonly start: number;
  readonly end: number;
  readonly isMail: boolean;
}

/** linkify-it cuts a path at this many pieces. */
const MAX_LINK = 1_000_000;

/** The rest of a word, without the punctuation that ends a sentence or closes an emphasis. */
const REST = /(?:[^\s<>"`]{0,10000}[^\s<>"`.,;:!?'*_~)\]}])?/y;

let finder: LinkifyIt | undefined;

function endOfWord(text: string, from: number): number {
  REST.lastIndex = from;
  REST.test(text);
  return REST.lastIndex;
}

function byLinkify(text: string): Found[] {
  if (!finder) {
    const { LinkifyIt, tlds } = linkify();
    // Its own short list of domains would miss `evil.xyz`.
    finder = new LinkifyIt({ fuzzyLink: true, fuzzyIP: true, urlAuth: true, maxLength: MAX_LINK, tlds });
  }
  const found: Found[] = [];
  for (const { index: start, lastIndex, schema } of finder.match(text) ?? []) {
    if (start < (found.at(-1)?.end ?? 0)) continue;
    // A browser reads on, so `https://good.com%2eevil.com` must not pass for `https://good.com`.
    const readsOn = schema !== "mailto:" && /[\w%\\]/.test(text.charAt(lastIndex));
    found.push({ start, end: readsOn ? endOfWord(text, lastIndex) : lastIndex, isMail: schema === "mailto:" });
  }
  return found;
}

/** What starts like a URL, whatever stands before it and however odd its host. */
function byOpening(text: string): Found[] {
  const found: Found[] = [];
  const opening = /(?:https?|ftp|wss?):\/\/|(?<![a-z\d])www\./gi;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfWord(text, opening.lastIndex);
    if (end > opening.lastIndex) found.push({ start: match.index, end, isMail: false });
    opening.lastIndex = end;
  }
  return found;
}

/** Host names that touch Markdown, a label or a script that has no spaces. */
const byLinkifyApart = (text: string): Found[] =>
  byLinkify(text.replace(/[`=:\u0e00-\u0e7f\u3040-\u9fff]|(?<!\w)_|_(?!\w)/g, " "));

function blank(text: string, found: readonly Found[]): string {
  let rest = "";
  for (const { start, end } of found) rest += text.slice(rest.length, start).padEnd(end - rest.length);
  return rest + text.slice(rest.length);
}

/**
 * The URLs and bare host names that a mail or chat client would make clickable, as they are written. Clients differ,
 * and a link that is missed is one that no rule checks, so each search goes over what the last one left.
 */
export function links(text: string): string[] {
  let rest = text;
  const all = [byLinkify, byOpening, byLinkifyApart].flatMap((search) => {
    const found = search(rest);
    rest = blank(rest, found);
    return found;
  });
  const inOrder = all.filter(({ isMail }) => !isMail).sort((a, b) => a.start - b.start);
  return inOrder.map(({ start, end }) => text.slice(start, end));
}
