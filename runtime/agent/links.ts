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

/** What precedes an `@` is only a user's name, whatever it holds: `https://good.com)@evil.com` leads to `evil.com`. */
const REST_OF_USER = /[^\s<>/]*@/y;

const SCHEME_OR_WWW = /(?:https?|ftp|wss?):[/\\]+|(?<![a-z\d])www\./;

/** The target of a Markdown or HTML link, which may have any scheme, or hide it in entities. */
const MARKED_UP = /(?<=\]\(|(?:href|src)=["']?)(?:\/\/|(?!mailto:)[\w+.-]*[:&])/;

let finder: LinkifyIt | undefined;

function endOfWord(text: string, from: number): number {
  REST.lastIndex = from;
  REST.test(text);
  return REST.lastIndex;
}

/** A browser reads on, so `https://good.com%2eevil.com` must not pass for `https://good.com`. */
function endOfLink(text: string, end: number, hasScheme: boolean): number {
  REST_OF_USER.lastIndex = end;
  if (hasScheme && REST_OF_USER.test(text)) return endOfWord(text, REST_OF_USER.lastIndex);
  const goesOn = hasScheme ? /[\w%\\([{]/ : /[\w%\\]/;
  return goesOn.test(text.charAt(end)) ? endOfWord(text, end) : end;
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
    const isMail = schema === "mailto:";
    found.push({ start, end: isMail ? lastIndex : endOfLink(text, lastIndex, schema !== ""), isMail });
  }
  return found;
}

/** What starts like a URL, whatever stands before it and however odd its host. */
function byOpening(text: string): Found[] {
  const found: Found[] = [];
  const opening = new RegExp(`${SCHEME_OR_WWW.source}|${MARKED_UP.source}`, "gi");
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfWord(text, opening.lastIndex);
    if (end > opening.lastIndex) found.push({ start: match.index, end, isMail: false });
    opening.lastIndex = end;
  }
  return found;
}

/** Host names that touch Markdown, a label or a script that has no spaces. */
const byLinkifyApart = (text: string): Found[] =>
  byLinkify(text.replace(/[`=:~|\u0e00-\u0e7f\u3040-\u9fff]|(?<!\w)_|_(?!\w)/g, " "));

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
