// `\b`, `\f`, `\n`, `\r` and `\t` are JSON's escapes, and also how `C:\temp` and `\frac` go on.

export const UNCLEAR_BACKSLASH = "a backslash may be an escape or part of the text; write a backslash as two";

/** What follows a backslash where an escape would make no sense: a word, a regex's `\b`, or a command of LaTeX. */
const NOT_AN_ESCAPE =
  /b[\w([]|f[a-z]|r[a-z]{2}|(?:times|theta|text(?:[a-z]{2})?\{|tilde|tfrac|triangle|nabla|neq|notin|newline)|(?:tau|tan|top?|nu|neg?|not)(?![a-z])(?<=(?:\$[^\s\d]|\\\()[^\n$]{0,80})/;

/** Before an escape's letter, the start of a Windows path: a drive, `.`, `..`, a share or a variable, then folders. */
const PATH_SO_FAR =
  /(?:(?:["'\s][C-PR-Z]|["'][c-h]):|["' ]\.\.?|["']\\{2,4}\w+|%\w+%)(?:\\{1,2}[\w ()$-]{1,80}){0,20}\\/;
/** A whole string such as `src\test\new.txt` or `CORP\tom`. */
const RELATIVE_PATH = /(?<=["'][\w-]{1,80}\\)[\w\\-]{1,200}\.\w{1,4}["']|(?<=["'][A-Z]{3,15}\\)[a-z]+["']/;

const MAY_BE_MEANT = /* @__PURE__ */ new RegExp(
  `\\\\(?:${NOT_AN_ESCAPE.source}|(?=[bfnrt][a-z\\d_])(?:(?<=${PATH_SO_FAR.source})|${RELATIVE_PATH.source}))`,
  "y",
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
