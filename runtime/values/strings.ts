export const lower = (text: string): string => text.toLowerCase();

export const upper = (text: string): string => text.toUpperCase();

const isVisibleAscii = (code: number): boolean => code > 32 && code < 127;

/** Most texts have nothing to trim, and two characters show that sooner than the engine's call. */
export const trim = (text: string): string =>
  text !== "" && isVisibleAscii(text.charCodeAt(0)) && isVisibleAscii(text.charCodeAt(text.length - 1))
    ? text
    : text.trim();

export const startsWith = (text: string, prefix: string): boolean => text.startsWith(prefix);

export const endsWith = (text: string, suffix: string): boolean => text.endsWith(suffix);

/** An engine's own search can take the product of the two lengths, so it is trusted only with short parts. */
const MAX_NATIVE_PART = 128;

/** Knuth–Morris–Pratt. */
function splitAtLong(text: string, separator: string): string[] {
  const borders = new Int32Array(separator.length + 1);
  const advance = (matched: number, code: number): number => {
    let length = matched;
    while (length > 0 && separator.charCodeAt(length) !== code) length = borders[length] ?? 0;
    return separator.charCodeAt(length) === code ? length + 1 : 0;
  };
  for (let index = 1; index < separator.length; index++) {
    borders[index + 1] = advance(borders[index] ?? 0, separator.charCodeAt(index));
  }
  const pieces: string[] = [];
  let start = 0;
  for (let index = 0, matched = 0; index < text.length; index++) {
    matched = advance(matched, text.charCodeAt(index));
    if (matched < separator.length) continue;
    pieces.push(text.slice(start, index + 1 - matched));
    start = index + 1;
    matched = 0;
  }
  return [...pieces, text.slice(start)];
}

/** The first position of the part, in code units, or -1. */
export function search(text: string, part: string): number {
  if (part.length <= MAX_NATIVE_PART || part.length > text.length) return text.indexOf(part);
  const [before = "", after] = splitAtLong(text, part);
  return after === undefined ? -1 : before.length;
}

export const contains = (text: string, part: string): boolean =>
  part.length <= MAX_NATIVE_PART ? text.includes(part) : search(text, part) >= 0;

/** Up to this length, a loop is done before the engine's own `split` would have started. */
const MAX_SHORT_TEXT = 64;

/** An empty separator gives the code points. */
export function split(text: string, separator: string): string[] {
  if (separator === "") return [...text];
  if (separator.length > MAX_NATIVE_PART) return splitAtLong(text, separator);
  if (text.length > MAX_SHORT_TEXT) return text.split(separator);
  const pieces: string[] = [];
  let start = 0;
  for (let end = text.indexOf(separator); end >= 0; end = text.indexOf(separator, start)) {
    pieces.push(text.slice(start, end));
    start = end + separator.length;
  }
  pieces.push(text.slice(start));
  return pieces;
}
