import { alternatives } from "../contract/describe.ts";
import type { Schema } from "../contract/types.ts";
import { fits } from "../contract/violations.ts";
import { MAX_DEPTH } from "../json.ts";
import type { Shape } from "../shape.ts";
import { mend } from "./mend.ts";
import { factsAbout, fieldNamed } from "./names/fields.ts";
import { type Members, put } from "./objects.ts";
import { ESCAPED } from "./read/strings.ts";
import { isTag, nextLandmark, Tags } from "./read/tags.ts";
import { Site } from "./site.ts";
import { isWrapperName } from "./strategies/structure.ts";
import { survey } from "./survey.ts";

/** A list or object that is still open. */
interface Frame {
  readonly container: Members | unknown[];
  /** What the contract allows it to be. With none, it is read and not shown. */
  readonly shapes: readonly Shape[];
  /** The whole value that it is part of. */
  readonly root: unknown;
  /** The key or index of the member being read. An object has none while its key is being read. */
  step?: string | number;
  /** What the contract allows that member to be. */
  wanted: readonly Shape[];
}

const ANY: Shape = { kind: "any" };
/** What may be the start of a tag, at the end of the text so far. */
const UNFINISHED_TAG = /(?:[<◁][^<>▷\n{]{0,80}(?:>\w{0,20})?|\[\/?\w{0,20})$/g;
const TOKEN = /[\s,:，：]+|[{}[\]"']|\/\/|\/\*|#|[^\s,:，：{}[\]"']{1,100}/y;
const STRING_PART = /[^"'\\]+|\\(?:u[\da-f]{4}|[^u]|(?=u.{4}))|["'](?=\s{0,20}(\S|\s{21}))/isy;
const LITERALS: Members = { true: true, false: false, null: null, none: null };

/**
 * Builds a value for display from model output as it arrives, reading each character once. It does not judge the
 * text as repair does, and shows only the parts that are of the contract's types.
 */
export class Preview {
  /** Grows in place. */
  value: unknown;
  readonly #schema: Schema;
  readonly #roots: Shape[];
  readonly #tags: Tags;
  readonly #open: Frame[] = [];
  /** The end of the text so far, where that cannot be read without what follows. */
  #pending = "";
  /** What will end the string or comment that is being read. */
  #terminator = "";
  #string = "";

  constructor(schema: Schema) {
    this.#schema = schema;
    this.#roots = alternatives(schema, schema.root);
    this.#tags = new Tags(survey(schema));
  }

  push(chunk: string): void {
    const text = this.#pending + chunk;
    let at = 0;
    for (let from = -1; at > from && at < text.length; ) {
      from = at;
      const frame = this.#open.at(-1);
      if (!frame) at = this.#seek(text, at);
      else if (!this.#terminator) at = this.#readToken(frame, text, at);
      else at = /["']/.test(this.#terminator) ? this.#readString(frame, text, at) : this.#skipComment(text, at);
    }
    this.#pending = text.slice(at);
  }

  // Each of these four reads from a position, and gives the position that it reached.

  #seek(text: string, at: number): number {
    UNFINISHED_TAG.lastIndex = Math.max(at, text.length - 110);
    const end = UNFINISHED_TAG.exec(text)?.index ?? text.length;
    const mark = nextLandmark(text, at);
    if (!mark || mark.index >= end) return end;
    const [sign] = mark;
    if (isTag(mark) && this.#tags.meet(mark)) this.value = undefined;
    if (this.#tags.hiddenBy === undefined && (sign === "{" || sign === "[")) this.#openRoot(sign);
    return mark.index + sign.length;
  }

  #readToken(frame: Frame, text: string, at: number): number {
    TOKEN.lastIndex = at;
    const [token = ""] = TOKEN.exec(text) ?? [];
    if (token === "{" || token === "[") this.#openChild(frame, token);
    else if (token === "}" || token === "]") this.#close();
    else if (token === '"' || token === "'") this.#terminator = token;
    else if (token === "/*") this.#terminator = "*/";
    else if (token === "//" || token === "#") this.#terminator = "\n";
    else if (!/^[\s,:，：]/.test(token)) {
      // `12` may go on as `125`.
      if (at + token.length === text.length) return at;
      const word = token.toLowerCase();
      const isKey = frame.step === undefined;
      this.#finish(
        frame,
        isKey || !Object.hasOwn(LITERALS, word) ? token : LITERALS[word],
        !isKey && /^-?\d/.test(token),
      );
    }
    return at + token.length;
  }

  #readString(frame: Frame, text: string, at: number): number {
    STRING_PART.lastIndex = at;
    const [part, following = ""] = STRING_PART.exec(text) ?? [];
    if (part === undefined) return at;
    if (part === this.#terminator && /[\s,:，：}\]"'/#]/.test(following)) {
      this.#finish(frame, this.#string);
      this.#string = this.#terminator = "";
    } else {
      const letter = part.slice(1);
      if (part[0] !== "\\") this.#string += part;
      else if (letter.length > 1) this.#string += String.fromCharCode(Number.parseInt(letter.slice(1), 16));
      else this.#string += ESCAPED[letter] ?? part;
      // Half of an enum's member is not of its type, and half of a character cannot be shown.
      if (holdsText(frame) && !/[\ud800-\udbff]$|^\\ud[89ab]/i.test(part)) this.#show(frame, this.#string);
    }
    return at + part.length;
  }

  #skipComment(text: string, at: number): number {
    const end = text.indexOf(this.#terminator, at);
    if (end < 0) return text.length - 1;
    const after = end + this.#terminator.length;
    this.#terminator = "";
    return after;
  }

  #openRoot(bracket: string): void {
    const isLine = bracket === "{" && this.#roots.every(({ kind }) => kind === "list");
    const list = isLine && Array.isArray(this.value) ? this.value : [];
    const frame = this.#frame(isLine || bracket === "[" ? list : {}, this.#roots);
    if (isLine) this.#openChild(frame, bracket);
    else this.#open.push(frame);
  }

  #openChild(parent: Frame, bracket: string): void {
    const { step, wanted } = parent;
    const container = bracket === "[" ? [] : {};
    let frame = this.#frame(container, this.#open.length < MAX_DEPTH ? wanted : [], parent.root);
    if (frame.shapes.length > 0) this.#show(parent, container);
    else if (this.#open.length === 1 && isWrapperName(String(step), this.#site(this.#schema.root))) {
      frame = this.#frame(container, this.#roots);
    }
    this.#open.push(frame);
  }

  #frame(container: Frame["container"], options: readonly Shape[], root: unknown = container): Frame {
    const isList = Array.isArray(container);
    const shapes = options.filter(({ kind }) => kind === "any" || kind === (isList ? "list" : "object"));
    if (!isList) return { container, shapes, root, wanted: [] };
    const wanted = shapes.flatMap((shape) => alternatives(this.#schema, shape.kind === "list" ? shape.item : ANY));
    return { container, shapes, root, step: container.length, wanted };
  }

  #close(): void {
    this.#open.pop();
    const parent = this.#open.at(-1);
    if (parent) moveOn(parent);
  }

  /** Takes a whole key or scalar. */
  #finish(frame: Frame, given: unknown, isNumeral = false): void {
    if (frame.step === undefined) {
      this.#takeKey(frame, String(given));
      return;
    }
    const value = isNumeral ? Number(given) : given;
    if (typeof value === "string" && holdsText(frame)) this.#show(frame, value);
    else {
      const shape: Shape = { kind: "union", options: frame.wanted };
      const mended = mend(value, this.#site(shape));
      if (fits(this.#schema, mended, shape)) this.#show(frame, mended);
    }
    moveOn(frame);
  }

  #takeKey(frame: Frame, key: string): void {
    frame.step = key;
    frame.wanted = frame.shapes.flatMap((shape) => {
      if (shape.kind !== "object") return ANY;
      const field = fieldNamed(shape, key) ?? (shape.rest ? undefined : factsAbout(key, shape).targets[0]);
      if (field) frame.step = field.name;
      const wanted = field?.shape ?? shape.rest;
      return wanted ? alternatives(this.#schema, wanted) : [];
    });
  }

  #site(shape: Shape): Site {
    const job = { schema: this.#schema, options: {}, valid: false, wasRespelt: () => true };
    return new Site(job, { repairs: [], refusals: [] }, shape);
  }

  #show({ container, step, root }: Frame, value: unknown): void {
    put(container as Members, step as string, value);
    this.value = root;
  }
}

const holdsText = ({ wanted }: Frame): boolean => wanted.some(({ kind }) => kind === "string" || kind === "any");

function moveOn(frame: Frame): void {
  frame.step = Array.isArray(frame.container) ? frame.container.length : undefined;
  if (frame.step === undefined) frame.wanted = [];
}
