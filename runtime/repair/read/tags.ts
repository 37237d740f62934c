import type { Hints } from "./cursor.ts";

/** The start of a turn or a channel, whose name comes after the mark: `<|im_start|>user`, `<|channel|>final`. */
const HEADER = "<(?:\\|(?:channel|start|im_start|start_header_id)\\||start_of_turn)>(\\w+)(?:[^<\\n]{0,80}(?=<\\|))?";
/** `<seed:think>`, `<|begin_of_thought|>`, `<channel|>`, `◁think▷`, and the closer of each. */
const ANGLED = "[<◁](\\/?[|｜]?\\/?[\\p{L}_][\\p{L}\\d:▁_-]{0,60}[|｜]?)([ =][^<>\\n]{0,200})?[>▷]";
/** `[THINK]` and `[/think]`. */
const SQUARED = "\\[(\\/\\w+|[A-Z_]{4,})\\]";
const FENCE_OR_BRACKET = "```|~~~|[{}[\\]｛]|^\\((?=[\"'(]|\\d+,)";

let landmark: RegExp | undefined;

/** The next tag, fence or bracket. */
export function nextLandmark(text: string, from: number): RegExpExecArray | null {
  landmark ??= new RegExp([HEADER, ANGLED, SQUARED, FENCE_OR_BRACKET].join("|"), "gu");
  landmark.lastIndex = from;
  return landmark.exec(text);
}

export const isTag = (mark: RegExpExecArray): boolean => (mark[1] ?? mark[2] ?? mark[4]) !== undefined;

const HOLDS_ANSWER =
  /^(final_?)?(answer|json|output|response|result|solution|box|code|pre|assistant|model|python_tag|(tool|function)_calls?)?$/;
/** These end a reply or part its pieces, and hold nothing. */
const SEPARATES =
  /^(s|br|eos|end|im_end|eo[tm]_id|endoftext|return|call|message|constrain|end_(of_(turn|text|sentence)|header_id))$/;
const OPENING = /^(begin|start)_(of_)?/;
const CLOSING = /^end_(of_)?/;

/** Follows the tags around a model's words, to tell where an answer may stand. */
export class Tags {
  readonly #hints: Hints;
  /** The tag that the text is inside, if that is not known to hold answers. */
  hiddenBy: string | undefined;

  constructor(hints: Hints) {
    this.#hints = hints;
  }

  /** Takes the next tag. True if it shows that all before it was inside a tag whose opening was left out. */
  meet([, header, angled, attributes, squared]: RegExpExecArray): boolean {
    const written = (header ?? angled ?? squared ?? "").toLowerCase();
    const word = written.replace(/[/|｜]/g, "").replaceAll("▁", "_");
    const name = word.replace(OPENING, "").replace(CLOSING, "");
    const closes = written.includes("/") || CLOSING.test(word) || /^\w+\|$/.test(written);
    const holdsAnswer = !attributes && (HOLDS_ANSWER.test(name) || this.#hints.isName?.(name));
    if (header) this.hiddenBy = holdsAnswer ? undefined : name;
    else if (this.hiddenBy !== undefined) this.hiddenBy = closes && name === this.hiddenBy ? undefined : this.hiddenBy;
    else if (holdsAnswer || SEPARATES.test(word)) return false;
    else if (closes) return true;
    else this.hiddenBy = name;
    return false;
  }
}
