// What a name, or the look of a value, says about whether the value is a credential.

/** The parts of `DB_PASSWORD_2`, `secretString` or `--api-key`, in lower case and without digits. */
export const partsOf = (name: string): string[] =>
  (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((part) => part.toLowerCase());

/** One of these is in every name that has a sign. */
export const NAME_HINT =
  /pass|pw|secret|token|key|cred|auth|cookie|sig|jwt|bearer|pat|pin|psk|otp|salt|seed|mnemonic|sess|cvv|_sk\b/i;

const SECRET_PART =
  /passw(?:or)?d(?!less)|passphrase|passcode|secret(?!s|ar)|token(?!s|i[sz])|credentials?$|(?:api|access|private|auth)key|^(?:(?:db|pg|ssh|store|key|require|root|admin|user|new|smtp|bind)(?:pass|pwd?)|authorization|masterauth|cookie|jwt|bearer|psk|otp|totp|mnemonic|creds|cvv)$/;
/** These are often something else: a test passes, and a map has keys. */
const DOUBTFUL_PART = /^(?:pass|pwd?|keys?|auth|sig|signature|pat|pin|sk|salt|seed|session|secrets|tokens)$/;
const KIND_OF_KEY =
  /^(?:api|access|secret|private|priv|account|auth|license|master|encryption|signing|subscription|app|client|admin|shared)$/;
/** A name that ends so is about a credential, and does not hold one. */
const ABOUT_ONE =
  /^(?:file|path|dir|stdin|fd|name|ids?|arn|type|count|length|limit|usage|ttl|url|uri|endpoint|helper|policy|mode|method|enabled|required|at|expiry|sock)$/;
const NOT_ONE = /^(?:no|max|min|num|page|next|continuation|public|pub|has|is)$/;

/** `doubtful` leaves it to the look of the value. */
export function signOf(name: string): "secret" | "doubtful" | undefined {
  if (!NAME_HINT.test(name) || /^(?:OLD)?PWD$/.test(name)) return undefined;
  const extension = /\.([a-z]{1,4})$/.exec(name)?.[1];
  if (extension && !isSign(extension)) return undefined;
  const parts = partsOf(name);
  if (ABOUT_ONE.test(parts.at(-1) ?? "") || parts.some((part, at) => NOT_ONE.test(part) && isSign(parts[at + 1]))) {
    return undefined;
  }
  const isVariable = parts.length > 1 && name === name.toUpperCase();
  const isSecret = (part: string, at: number): boolean =>
    SECRET_PART.test(part) ||
    (part === "key" && KIND_OF_KEY.test(parts[at - 1] ?? "")) ||
    (/^(?:pass|pwd?)$/.test(part) && at === parts.length - 1 && (at > 0 || part !== "pass")) ||
    (isVariable && DOUBTFUL_PART.test(part) && !/^(?:session|tokens)$/.test(part));
  if (parts.some(isSecret)) return "secret";
  return parts.some((part) => DOUBTFUL_PART.test(part)) ? "doubtful" : undefined;
}

const isSign = (part = ""): boolean => SECRET_PART.test(part) || DOUBTFUL_PART.test(part);

/** Whether a field of this name holds a credential. */
export const isSecretField = (name: string): boolean => signOf(name) === "secret";

/** Text that people write changes between letters, capitals and digits less often than this many characters. */
const SHORTEST_WRITTEN_RUN = 2.8;

export function looksRandom(word: string): boolean {
  if (word.length < 12 || !/[a-z]/i.test(word)) return false;
  const runs = word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const characters = runs.join("").length;
  // A longer word gives more evidence, so it may come closer to what people write.
  const limit = SHORTEST_WRITTEN_RUN + (characters >= 24 && /\d[a-z]+\d.*\d[a-z]/i.test(word.slice(0, 99)) ? 1 : 0);
  if (characters >= 12 && characters / runs.length < limit) return true;
  return characters >= 16 && runs.length < 4 && word.replace(/[^aeiouy]/gi, "").length < characters / 6;
}

/** Not a plain word or a number: it has digits or symbols among its letters, as `hunter2` does. */
export const couldBePassword = (word: string): boolean =>
  /^[^\s/]{6,200}$/.test(word) && /[a-z]/i.test(word) && /[\d!@#$%^&*+]/.test(word);
