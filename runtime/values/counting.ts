export function countCodePoints(text: string): number {
  if (!/[\ud800-\udbff]/.test(text)) return text.length;
  let count = 0;
  for (let index = 0; index < text.length; index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1) count++;
  return count;
}

/** Has the sign of `len(text) - n`. A code point is one or two units, which usually settles it. */
export function compareLength(text: string, n: number): number {
  if (text.length < n) return -1;
  return text.length > 2 * n ? 1 : countCodePoints(text) - n;
}

/** The characters that `trim` removes. */
function isSpace(code: number): boolean {
  if (code < 0xa0) return code === 32 || (code >= 9 && code <= 13);
  if (code >= 0x2000 && code <= 0x205f) return /\s/.test(String.fromCharCode(code));
  return code === 0xa0 || code === 0x1680 || code === 0x3000 || code === 0xfeff;
}

/** Stops once the count is above `limit`. */
function countWords(text: string, limit: number): number {
  let count = 0;
  let afterSpace = true;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const space = (code <= 32 || code >= 0xa0) && isSpace(code);
    if (afterSpace && !space && ++count > limit) break;
    afterSpace = space;
  }
  return count;
}

export const wordCount = (text: string): number => countWords(text, text.length);

/** Has the sign of `text.word_count() - n`. Each word but the last takes at least two characters. */
export const compareWordCount = (text: string, n: number): number =>
  text.length + 1 < 2 * n ? -1 : countWords(text, n) - n;
