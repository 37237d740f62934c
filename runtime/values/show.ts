import { isObject } from "../json.ts";
import { Fraction } from "./fraction.ts";
import { describe } from "./kind.ts";
import { memoize } from "./memoize.ts";

const MAX_SHOWN = 200;
const MAX_THROWN = 2_000;

let unprintable: { readonly controls: RegExp; readonly invisible: RegExp } | undefined;

/** Made on first use, since looking up Unicode's properties takes a noticeable share of a hook's time. */
function patterns(): NonNullable<typeof unprintable> {
  unprintable ??= {
    // Controls, line and paragraph separators, marks of direction and format, invisible tags and halves of a character.
    controls: /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\u{e0000}-\u{e007f}]/gu,
    // Characters that take no room, or that look like the space between two words and are not.
    invisible: /(?! )[\p{Default_Ignorable_Code_Point}\p{Zs}]/gu,
  };
  return unprintable;
}

function escapeCharacter(character: string): string {
  if (character < " ") return JSON.stringify(character).slice(1, -1);
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Makes text safe to print on one line: nothing in it can break the line, move the cursor or reorder it. */
export const escapeControls = (text: string): string =>
  /[^ -~]/.test(text) ? text.replace(patterns().controls, escapeCharacter) : text;

/** For what a person is asked to approve, where two different texts must not look alike. */
export const escapeInvisible = (text: string): string =>
  /[^ -~]/.test(text) ? escapeControls(text).replace(patterns().invisible, escapeCharacter) : text;

/** What a message prints in place of a secret. */
export const SECRET = "[secret]";

/** Matched against a name in snake case. */
const SECRET_NAMES = [
  /pass_?(?:w(?:or)?d|phrase|code)|secret(?!ar)|credential|authorization|cookie|mnemonic|seed_phrase/,
  /token(?!s|iz|_(?:count|limit|budget|usage|type|id|name|symbol))|(?:api|access|auth|refresh)_tokens/,
  /(?:api|access|account|auth|app|private|ssh|license|master|encryption|signing|session|subscription)_?key/,
  /(?:^|_)(?:pwd?|pin|t?otp|cv[vc]|ssn|jwt|bearer|card_?number|connection_string)(?:_|$)|(?:^|_)(?:pass|auth)_?$/,
];

const isUsualSecretName = /* @__PURE__ */ memoize((name) => {
  const words = name.replace(/([a-z])(?=[A-Z])/g, "$1_");
  const snakeCase = words.toLowerCase().replace(/[^a-z]+/g, "_");
  return SECRET_NAMES.some((pattern) => pattern.test(snakeCase));
});

/** Whether a field is among those that are declared `@secret`, or has one of the usual names for a secret. */
export const isSecretName = (name: unknown, declared?: readonly string[]): boolean =>
  typeof name === "string" && (declared?.includes(name) || isUsualSecretName(name.slice(0, MAX_SHOWN)));

/** For `{ name: "DB_PASSWORD", value }`, and for an item of `entries()`. */
export const isSecretPair = (pair: unknown, declared?: readonly string[]): boolean =>
  isObject(pair) && isSecretName(pair.name ?? pair.key, declared);

/** A loop may ask about one wide object for each of its values. */
const wideObjects = /* @__PURE__ */ new WeakMap<object, boolean>();

export function hasSecretField(object: unknown, declared?: readonly string[]): boolean {
  if (!isObject(object)) return false;
  const known = wideObjects.get(object);
  if (known !== undefined) return known;
  const keys = Object.keys(object);
  const answer = keys.some((key) => isSecretName(key, declared));
  if (keys.length > MAX_SHOWN) wideObjects.set(object, answer);
  return answer;
}

/** The start of a text, less the password if it is a URL. */
function startOf(text: string): string {
  const start = text.slice(0, 2 * MAX_SHOWN);
  return start.includes("@") ? start.replace(/^([\w+:]+:\/\/[^\s:/?#\\@]*:)[^\s/?#\\]+@/, `$1${SECRET}@`) : start;
}

/** Listing an object's keys takes as long as it is wide, so messages that print the same object share the list. */
export type KeyLists = Map<object, readonly string[]>;

/** Stops soon after `room` characters, so that a huge or circular value costs no more than a small one. */
function sketch(value: unknown, room: number, secrets?: readonly string[], keyLists?: KeyLists): string {
  if (typeof value === "string") return JSON.stringify(startOf(value).slice(0, MAX_SHOWN));
  if (typeof value === "number" || typeof value === "boolean" || value instanceof Fraction) return String(value);
  if (Array.isArray(value)) {
    let text = "[";
    for (let index = 0; index < value.length && text.length <= room; index++) {
      text += (index > 0 ? ", " : "") + sketch(value[index], room - text.length, secrets, keyLists);
    }
    return `${text}]`;
  }
  if (!isObject(value)) return describe(value);
  const keys = keyLists?.get(value) ?? Object.keys(value);
  if (keys.length > MAX_SHOWN) keyLists?.set(value, keys);
  let text = "{";
  for (const key of keys) {
    if (text.length > room) break;
    if (value[key] === undefined) continue;
    text += `${text.length > 1 ? ", " : ""}${sketch(key, room)}: `;
    const isSecret = isSecretName(key, secrets) || (key === "value" && isSecretPair(value, secrets));
    text += isSecret ? SECRET : sketch(value[key], room - text.length, secrets, keyLists);
  }
  return `${text}}`;
}

/** The start of a long text, with no half of a character at its end. */
export const clip = (text: string, length = MAX_SHOWN): string =>
  text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : text;

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A value as a message prints it: short, on one line, without quotes if it is a string, and without its secrets. */
export function show(value: unknown, secrets?: readonly string[], keyLists?: KeyLists): string {
  if (typeof value === "number") return String(value);
  try {
    return escapeControls(
      clip(typeof value === "string" ? startOf(value) : sketch(value, MAX_SHOWN, secrets, keyLists)),
    );
  } catch {
    return "an unreadable value";
  }
}

/** For the host: its own code may throw anything, even a value that cannot be turned into a string. */
export const showThrown = (error: unknown): string =>
  error instanceof Error ? escapeControls(String(error.message).slice(0, MAX_THROWN)) : show(error);
