import { isObject } from "../json.ts";
import { Fraction } from "./fraction.ts";
import { describe } from "./kind.ts";

const MAX_SHOWN = 200;

// Controls, line and paragraph separators, marks of direction and format, invisible tags and halves of a character.
const CONTROLS = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\u{e0000}-\u{e007f}]/gu;
/** Characters that take no room, or that look like the space between two words and are not. */
const INVISIBLE = /(?! )[\p{Default_Ignorable_Code_Point}\p{Zs}]/gu;

function escapeCharacter(character: string): string {
  if (character < " ") return JSON.stringify(character).slice(1, -1);
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Makes text safe to print on one line: nothing in it can break the line, move the cursor or reorder it. */
export const escapeControls = (text: string): string =>
  /[^ -~]/.test(text) ? text.replace(CONTROLS, escapeCharacter) : text;

/** For what a person is asked to approve, where two different texts must not look alike. */
export const escapeInvisible = (text: string): string =>
  /[^ -~]/.test(text) ? escapeControls(text).replace(INVISIBLE, escapeCharacter) : text;

/** Stops soon after `room` characters, so that a huge or circular value costs no more than a small one. */
function sketch(value: unknown, room: number): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, MAX_SHOWN));
  if (typeof value === "number" || typeof value === "boolean" || value instanceof Fraction) return String(value);
  if (Array.isArray(value)) {
    let text = "[";
    for (let index = 0; index < value.length && text.length <= room; index++) {
      text += (index > 0 ? ", " : "") + sketch(value[index], room - text.length);
    }
    return `${text}]`;
  }
  if (!isObject(value)) return describe(value);
  let text = "{";
  for (const key of Object.keys(value)) {
    if (text.length > room) break;
    if (value[key] === undefined) continue;
    text += `${text.length > 1 ? ", " : ""}${sketch(key, room)}: `;
    text += sketch(value[key], room - text.length);
  }
  return `${text}}`;
}

const clip = (text: string): string =>
  text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN).replace(/[\ud800-\udbff]$/, "")}…` : text;

/** A value as a message prints it: short, on one line, and without quotes if it is a string. */
export function show(value: unknown): string {
  if (typeof value === "number") return String(value);
  try {
    return escapeControls(clip(typeof value === "string" ? value : sketch(value, MAX_SHOWN)));
  } catch {
    return "an unreadable value";
  }
}

/** Safe whatever was thrown, even a value that cannot be turned into a string. */
export const showThrown = (error: unknown): string => show(error instanceof Error ? error.message : error);
