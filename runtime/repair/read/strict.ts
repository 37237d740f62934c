import { Fault } from "../../fault.ts";
import { hasTooManyParts, MAX_DEPTH, TOO_DEEP, TOO_MANY_PARTS } from "../../json.ts";
import { isUnsafe, UNSAFE_NUMBER } from "./numbers.ts";

const QUOTE = 34;
const SPACE = 32;

/** What `countKeys` has seen beside keys. It is module state so that the walk allocates nothing. */
let sawLargeNumber = false;

/**
 * `JSON.parse`, but a `Fault` where that would silently lose something. A repeated key shows as fewer keys in the
 * value than in the text, which is far cheaper to find out than parsing twice.
 */
export function parseStrict(text: string): unknown {
  if (hasTooManyParts(text)) return new Fault(TOO_MANY_PARTS);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return new Fault("the text is not valid JSON");
  }
  sawLargeNumber = false;
  const keys = countKeys([value], -1);
  if (keys === Infinity) return new Fault(TOO_DEEP);
  if (!sawLargeNumber && keys === mostKeysIn(text)) return value;

  const outsideStrings = text.replace(/\\./g, "").replace(/"[^"]*"/g, "");
  if (sawLargeNumber && outsideStrings.match(/\d[\d.e+-]*/gi)?.some(isUnsafe)) return new Fault(UNSAFE_NUMBER);
  return outsideStrings.split(":").length - 1 === keys ? value : new Fault("an object repeats a key");
}

/** Infinite past the depth limit. */
function countKeys(container: object, depth: number): number {
  if (depth >= MAX_DEPTH) return Infinity;
  let keys = 0;
  if (Array.isArray(container)) {
    for (let index = 0; index < container.length; index++) keys += keysWithin(container[index], depth);
  } else {
    for (const key in container) {
      // biome-ignore lint/suspicious/noPrototypeBuiltins: engines drop this form of the test inside for-in
      if (Object.prototype.hasOwnProperty.call(container, key)) keys += 1 + keysWithin(container[key as never], depth);
    }
  }
  return keys;
}

function keysWithin(value: unknown, depth: number): number {
  if (typeof value === "object") return value === null ? 0 : countKeys(value, depth + 1);
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) sawLargeNumber = true;
  return 0;
}

/** An upper bound: the colon after a key follows a quote or a space, and few colons inside strings do. */
function mostKeysIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf(":"); at > 0; at = text.indexOf(":", at + 1)) {
    const before = text.charCodeAt(at - 1);
    if (before === QUOTE || before <= SPACE) count++;
  }
  return count;
}
