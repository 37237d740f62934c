// Credentials in prose, configuration, code and JSON. Whatever can be scanned more than once is bounded, so that a
// search takes linear time.
import { Sheet, type Text } from "./sheet.ts";
import { couldBePassword, looksRandom, NAME_HINT, signOf } from "./signs.ts";

/**
 * Replaces with `***` the values that a name marks as credentials, and those in a well-known format.
 * Ids, hashes, e-mail addresses and numbers are left alone.
 */
export function maskText(text: string): string {
  const sheet = new Sheet(text);
  hideInText(sheet);
  return sheet.masked();
}

export { isSecretField } from "./signs.ts";

/** Each is tried only on a text with its hint. The group is kept, and the rest of the match is the credential. */
const FORMATS: readonly { readonly hint: RegExp; readonly format: RegExp }[] = [
  { hint: /@/, format: /(:\/\/[^\s:/'"]{0,200}:)(?!\d*\/)[^\s'"`]{1,1000}?(?=@[^\s/'"`@]{0,300}(?![^\s/'"`]))/g },
  { hint: /@/, format: /(https?:\/\/)[\w.~-]{16,1000}(?=(?::|:x-oauth-basic)?@)/g },
  { hint: /@tcp\(/, format: /(\b\w{1,100}:)\S{1,200}?(?=@tcp\()/g },
  { hint: /password for /i, format: /(password for [^=;]{1,200}= ?(?:password\()?')[^']{1,200}/gi },
  {
    hint: /(?:auth|authenticate|log_?in|sign_?in)\(/i,
    format: /((?:auth|authenticate|log_?in|sign_?in)\([^,()]{1,200}, ?\\?["'])[^"'\\]{1,200}/gi,
  },
  { hint: /bearer /i, format: /(\bbearer {1,9})[\w.~+/=-]{16,}/gi },
  { hint: /PRIVATE KEY/, format: /(BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)(?:[^-]|-(?!----)){32,}/g },
  {
    hint: /\/\/(?:hooks|discord|api\.telegram)/,
    format: /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/|api\.telegram\.org\/bot)[\w/:-]+/g,
  },
  {
    hint: /[\w.-]{20}/,
    format:
      /(?:(?<![\w/.-])|(?<=\\[nrt]))(gh[pousr]_|github_pat_|glpat-|pypi-AgE|xox[bpsa]-|xapp-|sk-|[sr]k_(?:live|test)_|whsec_|AIza|AKIA|ASIA|ya29\.|hvs\.|dop_v1_|SG\.|eyJ|(?:npm|hf|gsk)_(?=[a-zA-Z\d]{30}))[\w.-]{16,}/g,
  },
];

/** A name, and what joins it to a value: `a=`, `"a": `, `a => `, `<a>`, `a is ` or only a space. */
const NAMED =
  /(?<![\w.-])([\w.-]{1,100})(?:\\?["'])?\]?(?:[ \t]{0,40}(:=|=>|[=:])(?!=|\/\/)[ \t]{0,40}|(>)(?=[^<>\n]{1,500}<\/)| (?:is|was|to):? | (?=\S))/g;
const SCHEME = /(?:bearer|basic|token|digest|bot|apikey|negotiate) +/iy;
const QUOTED = /\\"(?:[^\\\n]|\\(?!")){0,4096}\\"|"(?:\\.|[^"\\\n]){0,4096}"|'(?:''|[^'\n]){0,4096}'/y;
const INDENTED_LINES = /[|>][+-]?\r?\n([ \t]+).*(?:\r?\n\1.*)*/y;
const REST_OF_LINE = /[^\r\n]*/y;
const UP_TO_TAG = /[^<]*/y;
const PARAMETER = /[^\s&"'`]*/y;
const BARE = /(?:[^\s;,"'`]|[;,](?![\w ]{1,30}=|\s|$))*/y;
/** A variable, a call, a member, a type or a structure: code that leads to a credential, and is none itself. */
const CODE =
  /\$?[{[(]|\$\w*_\w+(?![^\s;,"'])|(?:await |new )?[a-z_][a-z_.]{0,99}[([](?:["')\n]|[a-z_.]{1,99}[,)\]])|(?:process|os|this|self|env|config|settings|req|request)\.|(?:string|str|number|boolean|null|nil|none|undefined|true|false)(?![^\s;,)}])/iy;

const NEARBY = 120;

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/** A name with what joins it to its value, and the text on either side. */
interface Named {
  readonly before: string;
  readonly name: string;
  /** Empty if there is only a space or a word. */
  readonly joint: string;
  readonly after: string;
}

function isSecret({ before, name, joint, after }: Named): boolean {
  // The first letter may belong to an escape, as in `\nPASS_DB`.
  const afterEscape = before.endsWith("\\") && signOf(name.slice(1)) === "secret";
  const sign = afterEscape || /identified\b[\w ]* by$/i.test(before + name) ? "secret" : signOf(name);
  if (!sign || matchAt(CODE, after, 0)) return false;
  const word = matchAt(BARE, after.replace(/^\\?["']/, ""), 0);
  if (sign === "doubtful") {
    if (joint && (/^x-.*-key$/i.test(name) || (name === "pass" && /^\\?["']/.test(after)))) return true;
    const isKeyLike = looksRandom(word) && !/^[\da-f-]+$/.test(word);
    return joint !== "" && /^(?:key|sig|signature|pass|auth|pin)$/i.test(name) && (/[?&]$/.test(before) || isKeyLike);
  }
  // The name may be a word in a sentence, or a part of a path.
  if (joint === ":")
    return (
      !(before.endsWith("/") && /^\S*\//.test(after)) &&
      !(/[a-z] $/.test(before) && /^[a-z]+ [a-z]/.test(after) && !/pass/i.test(name))
    );
  return (
    joint !== "" ||
    name.startsWith("-") ||
    /^\\?["'][^\s.,]/.test(after) ||
    (couldBePassword(word) && !/@.*\./.test(word))
  );
}

/** How far a value without quotes reaches. One whose name starts a line, as in a header or a `.env` file, fills it. */
function reachOf({ before, joint }: Named): RegExp {
  if (joint === ">") return UP_TO_TAG;
  if (/[?&]$/.test(before)) return PARAMETER;
  return joint && /(?:^|\n)[ \t]*(?:export |- )?$/.test(before) ? REST_OF_LINE : BARE;
}

function hideNamedValues(text: Text): void {
  const { value } = text;
  const names = new RegExp(NAMED);
  for (let match = names.exec(value); match; match = names.exec(value)) {
    const [, name = "", sign, tag] = match;
    if (!NAME_HINT.test(name) && !/^by$/i.test(name)) continue;
    const start = names.lastIndex + matchAt(SCHEME, value, names.lastIndex).length;
    const before = value.slice(Math.max(0, match.index - NEARBY), match.index);
    const named = { before, name, joint: sign ?? tag ?? "", after: value.slice(start, start + NEARBY) };
    if (!isSecret(named)) continue;
    const opening = matchAt(/\\?["'`]/y, value, start);
    const quoted = matchAt(QUOTED, value, start);
    if (quoted) {
      const inside = start + opening.length;
      text.hide(inside + matchAt(SCHEME, value, inside).length, start + quoted.length - opening.length);
      names.lastIndex = start + quoted.length;
    } else {
      const found =
        matchAt(INDENTED_LINES, value, start) || opening + matchAt(reachOf(named), value, start + opening.length);
      text.hide(start, start + found.length);
      names.lastIndex = start + found.length;
    }
  }
}

export function hideInText(text: Text): void {
  const { value } = text;
  if (value.length < 4) return;
  if (NAME_HINT.test(value) || /identified/i.test(value)) hideNamedValues(text);
  for (const { hint, format } of FORMATS) {
    if (!hint.test(value)) continue;
    for (const { 0: whole, 1: kept = "", index } of value.matchAll(format)) {
      text.hide(index + kept.length, index + whole.length);
    }
  }
}
