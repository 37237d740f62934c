import { Fault } from "../fault.ts";
import type { Exact } from "../values/fraction.ts";

/** One way to write a value. */
export interface Spelling {
  readonly text: string;
  /** How much of its start is in lower case, and matches either case. */
  readonly caseless: number;
  readonly mayHaveScheme: boolean;
}

const EMAIL = /^[\w.%+'-]+@[a-z\d.-]+$/i;
const WEB_ADDRESS = /^(https?:\/\/)?([a-z\d.-]+(?::\d+)?)([/?#]\S*)?$/i;
const DOTTED_HOST = /^[a-z\d][^:]*\.[a-z][a-z\d-]+(?::|$)|^\d+\.\d+\.\d+\.\d+(?::|$)/i;

/** Only ASCII, so that no other letter, such as the Kelvin sign, can pass for one. */
export const foldCase = (text: string): string =>
  /[^\0-\x7f]/.test(text) ? text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()) : text.toLowerCase();

/** The form in which two ways to write one address are the same. */
function spellingOf(value: string): Spelling {
  if (EMAIL.test(value)) return { text: foldCase(value), caseless: value.length, mayHaveScheme: false };
  const [, scheme, host, rest = ""] = WEB_ADDRESS.exec(value) ?? [];
  if (host === undefined || !(scheme || DOTTED_HOST.test(host)))
    return { text: value, caseless: 0, mayHaveScheme: false };
  return { text: foldCase(host) + rest.replace(/\/$/, ""), caseless: host.length, mayHaveScheme: true };
}

/** The ways in which the value may be written, the plainest first. People write 98.7 as 98.70. */
export function spellingsOf(value: string | Exact): [Spelling, ...Spelling[]] {
  const plain = String(value);
  if (typeof value !== "number") return [spellingOf(plain)];
  const padded = [value.toFixed(1), value.toFixed(2)].filter((text) => text !== plain && Number(text) === value);
  return [spellingOf(plain), ...padded.map(spellingOf)];
}

interface Edges {
  readonly word: RegExp;
  readonly joinsBefore: RegExp;
  readonly joinsAfter: RegExp;
}

let edges: Edges | undefined;

function compileEdges(): Edges {
  // These scripts have no spaces between words, so their letters do not lengthen an address or an id.
  const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
  const letter = String.raw`(?:(?![${unspaced}])[\p{L}\p{N}\p{M}\p{Cf}_])`;
  const joiner = String.raw`[-.@/\\+=?&#%~]`;
  const before = [
    `${letter}(?:${joiner}|['’]){0,8}`,
    // A sign, a decimal point, or the start of a path.
    String.raw`[-./\\~]`,
  ];
  const after = [`${joiner}{0,8}${letter}`, String.raw`:\d`, `['’](?!s(?!${joiner}{0,8}${letter}))${letter}`];
  return {
    word: /[\p{L}\p{N}]/u,
    joinsBefore: new RegExp(String.raw`(?<=${before.join("|")})|(?<=\d[,:])\d`, "uy"),
    joinsAfter: new RegExp(String.raw`${after.join("|")}|(?<=\d),\d`, "uy"),
  };
}

function matchesAt(pattern: RegExp, text: string, position: number): boolean {
  pattern.lastIndex = position;
  return pattern.test(text);
}

/** How many characters may be compared for occurrences that turn out to be parts of something longer. */
const MAX_WORK = 100_000_000;

function occursWhole(original: string, { text: wanted, caseless, mayHaveScheme }: Spelling): boolean | Fault {
  edges ??= compileEdges();
  if (!edges.word.test(wanted)) return false;
  const text = caseless > 0 ? foldCase(original) : original;
  const [searched, exact] =
    caseless > 0 && caseless < wanted.length ? [foldCase(wanted), wanted.slice(caseless)] : [wanted, ""];
  let work = 0;
  for (let at = text.indexOf(searched); at !== -1; at = text.indexOf(searched, at + 1)) {
    const scheme = mayHaveScheme ? ["https://", "http://"].find((each) => text.endsWith(each, at)) : undefined;
    const isWhole =
      !matchesAt(edges.joinsBefore, text, at - (scheme?.length ?? 0)) &&
      !matchesAt(edges.joinsAfter, text, at + wanted.length);
    if (isWhole && original.startsWith(exact, at + caseless)) return true;
    work += wanted.length;
    if (work > MAX_WORK) return new Fault("the text and the value are too long and too alike to search");
  }
  return false;
}

export function hasSpelling(text: string, spellings: readonly Spelling[]): boolean | Fault {
  for (const spelling of spellings) {
    const found = occursWhole(text, spelling);
    if (found !== false) return found;
  }
  return false;
}

/** Whether the text has the value as whole words, and not as a part of a longer word, number, address or path. */
export const mentions = (text: string, value: string | Exact): boolean | Fault => hasSpelling(text, spellingsOf(value));
