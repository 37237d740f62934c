/** Matches `*` and `?` in time bounded by the product of the lengths, which a regex would not. */
export function globMatches(glob: ArrayLike<string>, text: ArrayLike<string>): boolean {
  let at = 0;
  let star = -1;
  let resume = 0;
  for (let index = 0; index < text.length; ) {
    if (glob[at] === "*") {
      star = at++;
      resume = index;
    } else if (glob[at] === "?" || glob[at] === text[index]) {
      at++;
      index++;
    } else if (star < 0) {
      return false;
    } else {
      at = star + 1;
      index = ++resume;
    }
  }
  while (glob[at] === "*") at++;
  return at === glob.length;
}

/** Brackets stand for any one character. Where they nest, as in `[[:alpha:]]` or `[]a]`, they stand for any text. */
export function withoutBrackets(glob: string): string {
  const [open, close] = [glob.indexOf("["), glob.lastIndexOf("]")];
  if (open < 0 || close < open + 2) return glob;
  const simple = glob.replace(/\[[^[\]]+\]/g, "?");
  return /[[\]]/.test(simple) ? `${glob.slice(0, open)}*${glob.slice(close + 1)}` : simple;
}
