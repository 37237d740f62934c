import { Fault } from "../fault.ts";
import { countCodePoints } from "./counting.ts";
import { describe } from "./kind.ts";
import { search, split } from "./strings.ts";

/** A short separator between many pieces could otherwise make a text too long to hold. */
const MAX_LENGTH = 64_000_000;

export function joinTexts(pieces: readonly unknown[], separator: string): string | Fault {
  let length = separator.length * (pieces.length - 1);
  for (let index = 0; index < pieces.length; index++) {
    const piece = pieces[index];
    if (typeof piece !== "string") return new Fault(`join needs strings, but item ${index} is ${describe(piece)}`);
    length += piece.length;
  }
  return length > MAX_LENGTH ? new Fault(`the result has more than ${MAX_LENGTH} characters`) : pieces.join(separator);
}

/** An empty part is found at both ends and between all code points. */
export const replace = (text: string, part: string, replacement: string): string | Fault =>
  joinTexts(part === "" ? ["", ...text, ""] : split(text, part), replacement);

export const trimPrefix = (text: string, prefix: string): string =>
  text.startsWith(prefix) ? text.slice(prefix.length) : text;

export const trimSuffix = (text: string, suffix: string): string =>
  text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;

export function indexOf(text: string, part: string): number {
  const at = search(text, part);
  return at <= 0 ? at : countCodePoints(text.slice(0, at));
}
