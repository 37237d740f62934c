// Which of one command's words are credentials.

import {
  NAMING_OPTION,
  OTHER_USE_OF_P,
  PLAIN,
  POSITIONAL,
  READING_VERBS,
  SCRIPT_RUNNERS,
  SECRET_OPTIONS,
  SENTENCE_WORDS,
  SHELLS,
  STORING_VERBS,
  TOPICS,
  WRAPPERS,
} from "./programs.ts";
import { EXPANSION, hideFrom, type Text } from "./sheet.ts";
import { couldBePassword, looksRandom, partsOf, signOf } from "./signs.ts";
import { hideInText } from "./text.ts";

/** What a command needs of the line that it is on. */
export interface Line {
  /** Masks a word that a shell will read. */
  script(text: Text): void;
  /** Set once any of its commands deals in secrets. */
  handlesSecrets: boolean;
}

const OPTION = /^--?[a-z]/i;
const SETTING = /^[\w.:/@-]{1,200}?=/;
/** What comes before the password in Windows' `/pass:x` and Oracle's `user/x@db`. */
const OTHER_LOGINS =
  /^\/p(?:ass(?:word)?)?:|^\w{1,30}\/(?=[^\s/@]+@[a-z]\w*$)(?!.*@(?:latest|main|master|next|v\d+)$)/i;
/** A setting that has its host or repository after it, as `pypi-token.pypi` does. */
const SECRET_SETTING = /^(?:http-basic|[a-z-]{0,20}(?:token|oauth)|bearer)\.[\w.-]+$/;
const NAME = /^(?!\.)[\w.:/@-]{1,100}$/;
/** A path, a file's name, a host or a URL. */
const PLACE =
  /^(?:[.~\ufffc]{0,2}\/[\w./@\ufffc*-]*|\.[\w.]*|[\w+]+:\/\/\S*|[a-z][a-z_-]*(?:[./][a-z][a-z_-]*)+(?::\d+)?)$/;

export const isPlace = (word: string): boolean => word.length < 1000 && PLACE.test(word);

const baseName = (word = ""): string => word.slice(word.lastIndexOf("/") + 1);

/** Where the program is, past any wrappers with their options and settings. */
function programAt(words: readonly Text[]): number {
  if (!WRAPPERS.has(baseName(words[0]?.value))) return 0;
  const isProgram = ({ value }: Text, at: number): boolean =>
    !WRAPPERS.has(baseName(value)) && !/^[-\d]|=/.test(value) && !/^-[ug]$/.test(words[at - 1]?.value ?? "");
  return Math.max(0, words.findIndex(isProgram));
}

export const programOf = (words: readonly Text[]): string => baseName(words[programAt(words)]?.value);

/** Hides the words that look like keys. In a path, or for a program that takes hashes, it takes more to look so. */
export function hideRandom(text: Text, takesHashes: boolean): void {
  if (text.value.length < 12) return;
  for (const { 0: stretch, index } of text.value.matchAll(/[\w+/-]{12,}={0,2}/g)) {
    const isOneKey = /[A-Z]/.test(stretch) && !/^[/-]/.test(stretch) && stretch.length >= 20 && looksRandom(stretch);
    const isUuid = !takesHashes && stretch === text.value && /^[\da-f]{8}(?:-[\da-f]{4}){4}[\da-f]{8}$/i.test(stretch);
    if (isOneKey || isUuid) text.hide(index, index + stretch.length);
    const isPath = stretch.includes("/");
    for (const { 0: run, index: offset } of stretch.matchAll(/[a-z\d]{12,}/gi)) {
      const start = index + offset;
      const isHex = /^[\da-f]+$/.test(run);
      if (isHex && (takesHashes || isPath || run.length < 20 || text.value.endsWith("sha256:", start))) continue;
      if (isHex || (run.length >= (isPath ? 20 : 12) && looksRandom(run))) text.hide(start, start + run.length);
    }
  }
}

/** A user with no password, as in `https://x@host`, is often a token. */
export function hideTokenInUrl(word: Text): void {
  const scheme = /^(?:[\w-]+=)?(?:https?|rediss?):\/\/(?=[^\s:/@]+@)/.exec(word.value);
  if (scheme) word.hide(scheme[0].length, word.value.indexOf("@"));
}

/** Hides the value of `NAME=VALUE` or `--name=VALUE` if the name or the value gives a reason. */
export function hideSetting(word: Text): boolean {
  const name = SETTING.exec(word.value)?.[0].slice(0, -1);
  if (name === undefined) return false;
  const value = word.value.slice(name.length + 1);
  const sign = signOf(name);
  const isVariable = /^[A-Z][A-Z\d_]*$/.test(name);
  const isOdd = couldBePassword(value) && !/^v?\d+\.\d|^[\da-f]+$/.test(value);
  const isSecret =
    sign === "secret" || (sign && /^(?:PASS|KEY|PIN|AUTH)$/.test(name)) || ((sign || isVariable) && isOdd);
  if (isSecret) hideFrom(word, name.length + 1);
  return Boolean(isSecret);
}

/** Capitals, small letters and digits, as a password rule demands. */
const meetsPasswordRules = (word: string): boolean =>
  couldBePassword(word) &&
  word.length >= 8 &&
  /[A-Z]/.test(word) &&
  /[a-z]/.test(word) &&
  /\d/.test(word) &&
  /^[\w!@#$%^&*+]+$/.test(word);

function isSecretOption(program: string, option: string, value: string): boolean {
  if (SECRET_OPTIONS.get(program)?.has(option)) return true;
  if (PLAIN.has(program)) return option.startsWith("--") && signOf(option) === "secret";
  const isLogin = /^[^\s:%,]{0,100}[:%,](?!\/\/|\d{1,5}$)./.test(value);
  if (isLogin && /^-[a-zA-Z]{0,6}[uUa]$|^--(?:proxy-)?(?:user|auth)$/.test(option)) return true;
  if (/^-[pP]$/.test(option) && !OTHER_USE_OF_P.has(program))
    return !isPlace(value) && !/^[\d.:]{1,5}(?::[\d:]+)?$/.test(value);
  if (/^-[a-zA-Z]$/.test(option))
    return /[pPwkas]/.test(option) && couldBePassword(value) && !isPlace(value) && !/[ =:.]/.test(value);
  const sign = signOf(option);
  return sign === "secret" || (sign === "doubtful" && !isPlace(value) && !/session/.test(option));
}

/** Whether `word` is a credential by the option or name before it, as in `-p x` and `config set password x`. */
function isLabelled(program: string, label: string, word: string, namesCount: boolean): boolean {
  if (OPTION.test(label)) {
    const isValue = !OPTION.test(word) || (couldBePassword(word) && !/^--|=/.test(word));
    return isValue && !label.includes("=") && isSecretOption(program, label, word);
  }
  if (!namesCount || OPTION.test(word) || isVerb(word) || isPlace(word) || !NAME.test(label)) return false;
  return /^(?:AUTH|pass)$/.test(label) || (label !== "secret" && signOf(label) === "secret");
}

/** The length of the option in `--user=a:b` or `-px`, if the rest is a credential. */
function attachedAt(program: string, word: string, namesUser: boolean): number | undefined {
  const [, option = "", value = ""] = /^(--[\w-]+=|-[a-zA-Z])(.+)/s.exec(word) ?? [];
  if (!value || /^-pass(?:in|out|word)?$/.test(word)) return undefined;
  // Otherwise the letters may be more options.
  const takesValue =
    /^-(?:-|[uU])/.test(option) ||
    SECRET_OPTIONS.get(program)?.has(option) ||
    (/[pP]/.test(option) && (namesUser || couldBePassword(value)));
  return takesValue && isSecretOption(program, option.replace("=", ""), value) ? option.length : undefined;
}

function hideLabelled(words: readonly Text[], first: string, namesCount: boolean): boolean {
  const namesUser = words.some(({ value }) => /^-(?:u|-user)/.test(value));
  let program = first;
  let isFound = false;
  for (const [at, word] of words.entries()) {
    const isWhole = at > 0 && isLabelled(program, String(words[at - 1]?.value), word.value, namesCount && at > 1);
    const start = isWhole ? 0 : attachedAt(program, word.value, namesUser);
    const name = baseName(word.value);
    if (start !== undefined) hideFrom(word, start);
    // As after `docker exec db`.
    else if (!PLAIN.has(first) && (SECRET_OPTIONS.has(name) || name === "ssh")) program = name;
    isFound ||= start !== undefined;
  }
  return isFound;
}

const isVerb = (word: string): boolean => STORING_VERBS.has(word) || READING_VERBS.has(word);

/** The parts of a subcommand, a script or an option, such as `create-secret`, `./adduser.sh` or `--password-stdin`. */
function commandParts({ value }: Text, at: number): string[] {
  const name = at < 2 ? baseName(value).replace(/\.(?:sh|py|rb|pl|php|ps1|[cm]?[jt]s)$/, "") : value;
  if (!/^[\w:-]{1,40}$/.test(name)) return [];
  return partsOf(name).flatMap((part) => part.split(/(?<=^(?:add|create|change|reset|set))(?=user|passw|token)/));
}

/** Where the values start, if this is a command that stores a secret or logs in with one. */
function valuesAt(words: readonly Text[], program: string): number | undefined {
  if (/passw|passphrase/.test(program)) return 1;
  if (words[1]?.value === "config:set") return 2;
  const spelled = words.map(({ value }) => value);
  const known = POSITIONAL.exec([program, ...spelled.slice(1, 12)].join(" "))?.[0];
  if (known) return known.split(" ").length;
  const config = spelled.indexOf("config");
  const setting = config < 0 ? -1 : spelled.findIndex((word, at) => at > config && SECRET_SETTING.test(word));
  if (setting > 0 && !spelled.some((word) => READING_VERBS.has(word))) return setting + 1;

  const parts = words.map(commandParts);
  const has = (set: ReadonlySet<string>, at: number): boolean => parts[at]?.some((part) => set.has(part)) ?? false;
  const topic = spelled.findIndex((word, at) => has(TOPICS, at) && !/^-.*(?:env|user)/.test(word));
  const verb = spelled.findIndex((word, at) =>
    OPTION.test(word) ? /^--?(?:passwd|encrypt)$/.test(word) : has(STORING_VERBS, at) || has(READING_VERBS, at),
  );
  if (topic < 0 || verb < 0 || has(READING_VERBS, verb)) return undefined;
  return (topic === verb + 1 && !OPTION.test(String(words[topic]?.value)) ? topic : verb) + 1;
}

/** Hides every value but those that name a place or a thing. */
function hideValues(words: readonly Text[], wasFound: boolean): void {
  let isFound = wasFound;
  const operands: Text[] = [];
  for (const [at, word] of words.entries()) {
    const label = words[at - 1]?.value ?? "";
    const names = /^(?:--[\w-]+=)?[\w.-]+=|^-[bpvw](?=[^-]{4})/.exec(word.value)?.[0] ?? "";
    const value = word.value.slice(names.length);
    const option = names ? names.replace(/=$/, "") : label;
    if (isPlace(value) || NAMING_OPTION.test(option) || (!names && /^-(?:\d?$|-?[a-z])/i.test(value))) continue;
    if (names || /^-(?:[a-z]|-[\w-]+)$/i.test(label)) {
      hideFrom(word, names.length);
      isFound = true;
    } else operands.push(word);
  }
  for (const word of operands) {
    const isLast = word === operands.at(-1);
    const isVariable = /^[A-Z]+(?:_[A-Z\d]+)*$/.test(word.value) && (word === operands[0] || !isLast);
    // The value comes after what it is for.
    const isName = /^[a-z_-]+$/.test(word.value) && (!isLast || (isFound && word !== words.at(-1)));
    if (!isVariable && !isName) hideFrom(word);
  }
}

function isScript(words: readonly Text[], at: number, program: string): boolean {
  if (SCRIPT_RUNNERS.has(program)) return true;
  if (!/^-[a-z]*c$|^--command$/.test(words[at - 1]?.value ?? "")) return false;
  return words.slice(Math.max(0, at - 5), at).some(({ value }) => SHELLS.has(baseName(value)) || value === "su");
}

/** Notes and reasons are read as commands too, and most are none. */
function isSentence(words: readonly string[]): boolean {
  if (words.some((word) => OPTION.test(word))) return false;
  return /^[A-Z][a-z]+$/.test(words[0] ?? "") || (words.length > 4 && words.some((word) => SENTENCE_WORDS.has(word)));
}

/** Hides what `sed -i` writes into a file of secrets. */
function hideReplacements(words: readonly Text[]): void {
  const has = (pattern: RegExp): boolean => words.some(({ value }) => pattern.test(value));
  if (!has(/^-i/) || !has(/(?:^|\/)\.env\b|secret|credential/)) return;
  for (const word of words) {
    if (/^s\W/.test(word.value)) hideFrom(word, word.value.indexOf(word.value.charAt(1), 2) + 1);
  }
}

/** Hides an argument of a program that may be given a password, if it has the form of one. */
function hideByForm(word: Text, isBesideOne: boolean): void {
  const { value } = word;
  if (meetsPasswordRules(value) || (isBesideOne && /^\w+$/.test(value) && couldBePassword(value))) hideFrom(word);
  const login = OTHER_LOGINS.exec(value);
  if (login) word.hide(login[0].length, value.includes("@") ? value.lastIndexOf("@") : value.length);
}

export function hideInCommand(all: readonly Text[], line: Line): void {
  const start = programAt(all);
  const words = all.slice(start);
  const spelled = words.map(({ value }) => value);
  const name = programOf(all);
  const program = name === "git" && spelled.includes("config") ? "git config" : name;
  const isPlain = PLAIN.has(program) || isSentence(spelled);

  const values = isPlain ? undefined : valuesAt(words, program);
  const namesCount = !isPlain && !spelled.some((word) => READING_VERBS.has(word));
  // `docker login -p` is no port.
  const isFound = hideLabelled(words, values && OTHER_USE_OF_P.has(program) ? "login" : program, namesCount);
  if (values !== undefined) hideValues(words.slice(values), isFound);
  if (program === "sed") hideReplacements(words);
  line.handlesSecrets ||= isFound || values !== undefined;

  for (const [at, word] of all.entries()) {
    const { value } = word;
    const before = all[at - 1]?.value ?? "";
    const hasSeveralWords = at > start && /[\s;|]/.test(value);
    if (hasSeveralWords && isScript(all, at, program)) {
      line.script(word);
      continue;
    }
    if (hideSetting(word)) line.handlesSecrets ||= value.includes(EXPANSION);
    if (before === "=" && signOf(all[at - 2]?.value ?? "") === "secret") hideFrom(word);
    hideTokenInUrl(word);
    hideInText(word);
    hideRandom(word, isPlain || at === start || program === "gh");
    if (isPlain || at <= start) continue;
    hideByForm(word, isFound && !NAMING_OPTION.test(before));
    // It may be a command for another machine, a container or a scheduler.
    if (hasSeveralWords && /^[\w./~]/.test(value)) line.script(word);
  }
}
