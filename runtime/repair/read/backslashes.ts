// `\b`, `\f`, `\n`, `\r` and `\t` are JSON's escapes, and also how `C:\temp` and `\frac` go on.

export const UNCLEAR_BACKSLASH = "a backslash may be an escape or part of the text; write a backslash as two";

// These are the parts of one pattern, which starts after the backslash.

/** A control character that text does not have before a word, or a command of LaTeX. */
const NOT_AN_ESCAPE =
  'b[^\\\\"]|(?<=\\w.)b|[fr][a-z]|times|theta|text[a-z]* ?\\{|text(?:bf|it|rm)|therefore|nexists|n[lg]eq|tilde|tfrac|triangle|nabla|neq|notin|newline|noindent';
/** Commands that could as well start a line, so they count only inside a formula. */
const IN_FORMULA = '(?:tau|tanh?|top?|nu|neg?|n[io]t?|nmid)(?![a-z])(?=[^\\n$"]{0,80}(?:(?<! )\\$(?![\\w{(])|\\\\\\)))';
/** The same commands as words of their own, where a tab or a line break would leave no word: `x \to y`. */
const AS_WORD = "(?<=[ \"'$=(].)(?:tau|tanh?(?= ?[a-z(]\\b)|top?|nu|ne(?= \\w\\b))(?=[ \"'_^(=])";
/** In a string that starts as a Windows path does: with a drive, `.`, `..`, a share or a variable. */
const IN_PATH =
  "(?<=[\"'](?:[C-PR-Zc-hz]:|~|\\$env:\\w+|\\.\\.?|\\\\{2,4}\\w+|%\\w+%)(?:\\\\{1,2}[\\w ()$-]{1,80}){0,20}.)[nt][a-z\\d_]";
/** After a drive within a sentence, where `in C:\nint main` has a real line break. */
const AFTER_DRIVE = "(?<=\\s[C-Zcd]:(?:\\\\[\\w-]{1,80}){0,20}.)(?:t[a-z]|new\\b|n[\\w-]{1,80}[\\\\.][a-z])";
/** Any letter may be a drive, but `A:` and `Q:` also head a line. */
const AFTER_LETTER = "(?<=[\"'][A-Za-z]:.)(?:t|new[\"'\\\\]|n[\\w-]{1,80}\\.\\w{1,4}[\"'])";
/** With no space or line break to show a table, `logs\today` is as likely a path as two columns. */
const IN_WORD =
  "(?<=[\"'][\\w.-]{1,80}(?:\\\\t[\\w-]{1,80}){0,20}.)t[a-z]{2}[\\w.-]{0,80}(?:\\\\t[\\w.-]{1,80}){0,20}[\"']";
/** In a string that is all one name, such as `src\test\new.txt`, `my docs\notes.txt` or `CORP\tom`. */
const IN_NAME =
  "(?<=[\"'][\\w-]{1,80}(?: [\\w-]{1,80})?.)[nt][a-z][\\w\\\\-]{0,200}\\.\\w{1,4}[\"']|(?<=[\"'][A-Z]{3,15}.)[nt][a-z]+[\"']";
/** In a string that is only names from a root, such as `\temp\new`. */
const FROM_ROOT = "(?<=[\"'].)t[a-z][\\w-]{0,80}(?:\\\\[nt][\\w.-]{1,80}){1,20}[\"']";

const afterBackslash = (...parts: string[]): RegExp => new RegExp(`\\\\(?:${parts.join("|")})`, "y");

const MAY_BE_MEANT = /* @__PURE__ */ afterBackslash(
  NOT_AN_ESCAPE,
  IN_FORMULA,
  AS_WORD,
  IN_PATH,
  AFTER_DRIVE,
  AFTER_LETTER,
  IN_WORD,
  IN_NAME,
  FROM_ROOT,
);

/** Whether the backslash at a position reads as an escape, though the text around it shows that it is none. */
export function mayBeMeant(text: string, at: number): boolean {
  MAY_BE_MEANT.lastIndex = at;
  return MAY_BE_MEANT.test(text);
}

/** Whether valid JSON has such a backslash, so that `JSON.parse` would put a control character in its place. */
export function hasMeantBackslash(json: string): boolean {
  for (let at = json.indexOf("\\"); at >= 0; at = json.indexOf("\\", at + 2)) if (mayBeMeant(json, at)) return true;
  return false;
}
