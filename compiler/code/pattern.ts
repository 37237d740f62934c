import type { AST } from "@eslint-community/regexpp";
import type { Pattern } from "../../runtime/shape.ts";
import { type CharacterSet, charactersOf } from "../regex/characters.ts";
import { planFor } from "../regex/index.ts";
import { isAnchor } from "../regex/parse.ts";
import { data, type Js, join, js, lines, trustedCode } from "./js.ts";
import type { ModuleBuilder } from "./module.ts";

/** Up to this length, a loop is done before the engine's matcher would have started. */
const MAX_LENGTH = 16;
const MAX_RANGES = 5;

interface Run {
  readonly characters: CharacterSet;
  readonly min: number;
  readonly max: number;
}

function runOf(element: AST.Element, flags: string): Run | undefined {
  const [atom, min, max] =
    element.type === "Quantifier" ? [element.element, element.min, element.max] : [element, 1, 1];
  if (atom.type !== "Character" && atom.type !== "CharacterClass" && atom.type !== "CharacterSet") return undefined;
  const characters = charactersOf(atom, flags);
  const isPlain =
    characters.length > 0 && characters.length <= MAX_RANGES && characters.every(([, last]) => last < 128);
  return isPlain ? { characters, min, max } : undefined;
}

const isAmong = (characters: CharacterSet): Js =>
  join(
    characters.map(([first, last]) =>
      first === last ? js`code === ${first}` : js`code >= ${first} && code <= ${last}`,
    ),
    js` || `,
  );

/**
 * A matcher for a short code such as `^[A-Z]{3}-\d{1,4}$`, in which a character's position settles what it must be.
 * Undefined for any other pattern.
 */
export function emitCodeMatcher({ alternatives }: AST.Pattern, flags: string): Js | undefined {
  const elements = alternatives.length === 1 && !flags.includes("m") ? (alternatives[0]?.elements ?? []) : [];
  if (elements.length < 3 || !isAnchor(elements[0], "start") || !isAnchor(elements.at(-1), "end")) return undefined;
  const runs = elements.slice(1, -1).map((element) => runOf(element, flags));
  if (!runs.every((run) => run !== undefined)) return undefined;
  const last = runs.pop() as Run;
  const fixed = runs.reduce((length, { max }) => length + max, 0);
  if (runs.some(({ min, max }) => min !== max) || fixed + last.max > MAX_LENGTH) return undefined;

  let end = 0;
  const choices = runs.map(({ characters, max }) => {
    end += max;
    return js`at < ${end} ? ${isAmong(characters)} : `;
  });
  return lines([
    js`{`,
    js`test(text) {`,
    js`if (text.length < ${fixed + last.min} || text.length > ${fixed + last.max}) return false;`,
    js`for (let at = 0; at < text.length; at++) {`,
    js`const code = text.charCodeAt(at);`,
    js`if (!(${join(choices, js``)}${isAmong(last.characters)})) return false;`,
    js`}`,
    js`return true;`,
    js`},`,
    js`}`,
  ]);
}

/** The engine escapes slashes and line breaks when it prints a pattern, so nothing in one can end the literal. */
const literal = (native: RegExp): Js => trustedCode(String(native));

/** The name of a module constant whose `.test(text)` is that of `compilePattern`. */
export function emitPattern(module: ModuleBuilder, pattern: Pattern): Js {
  const { tree, native, fallback, machine } = planFor(pattern);
  if (machine)
    return module.constant("pattern", js`/* @__PURE__ */ ${module.runtime("lookAroundPattern")}(${data(machine)})`);
  if (!fallback) return module.constant("pattern", emitCodeMatcher(tree, pattern.flags) ?? literal(native));
  const args = js`${data(fallback.translation)}, ${literal(native)}, ${fallback.fromLength}`;
  return module.constant("pattern", js`/* @__PURE__ */ ${module.runtime("linearPattern")}(${args})`);
}
