import type { IToken } from "chevrotain";
import { builders } from "prettier/doc";
import { endOf, startsLine, takeAngle, tokenize } from "../lexer.ts";

export type Doc = builders.Doc;

const { hardline, indent, join, lineSuffix, literallineWithoutBreakParent, trim } = builders;

/** Whether a blank line comes first: never, where the author left one, or always. */
type Blank = "never" | "kept" | "always";

/** Some of these are optional, so the printer writes its own. */
const SEPARATORS = new Set([",", "|"]);
const OPENERS = new Set<string | undefined>(["(", "[", "{"]);

/**
 * Hands out a file's tokens in order. The printer chooses only the space between two of them, so literals keep their
 * spelling and every comment stays between the same two tokens.
 */
export class Cursor {
  readonly #text: string;
  readonly #tokens: readonly IToken[];
  readonly #comments: readonly IToken[];
  #nextToken = 0;
  #nextComment = 0;
  /** Where the last token or comment that was handed out ends. */
  #offset = 0;
  #afterComment = false;

  constructor(text: string) {
    const { tokens, comments } = tokenize(text);
    this.#text = text;
    this.#tokens = tokens.filter(({ image }) => !SEPARATORS.has(image));
    this.#comments = comments;
  }

  peek(): string | undefined {
    return this.#tokens[this.#nextToken]?.image;
  }

  token(): Doc {
    const before = this.#strayComments();
    const token = this.#tokens[this.#nextToken++] as IToken;
    this.#offset = endOf(token);
    this.#afterComment = false;
    return [before, join(literallineWithoutBreakParent, token.image.split("\n"))];
  }

  /** The `>` that ends a `map<…>`. */
  closingAngle(): Doc {
    const before = this.#strayComments();
    return [before, takeAngle(this.#tokens[this.#nextToken] as IToken) ? ">" : this.token()];
  }

  /** The next tokens, with nothing between them. */
  joined(count: number): Doc {
    return Array.from({ length: count }, () => this.token());
  }

  /** The next tokens, with a space after each. */
  words(count = 1): Doc {
    return Array.from({ length: count }, () => [this.token(), " "]);
  }

  /** The space before the next token: `line`, or else the comments that stand there and a new line. */
  gap(line: Doc, blank: Blank = "never"): Doc {
    // Two layouts may meet in one gap, and the first has then ended the line.
    if (this.#afterComment) return "";
    if (!this.#comment()) return [line, this.#blankLine(blank, this.#tokenStart())];
    const trailing = this.#trailingComment();
    const after = this.#comment() ? "kept" : blank;
    return [trailing, this.#commentLines(blank), hardline, this.#blankLine(after, this.#tokenStart())];
  }

  /** The comments before a closing bracket or the end of the file. */
  lastComments(): Doc | undefined {
    return this.#comment() && [this.#trailingComment(), this.#commentLines("kept")];
  }

  /** After a comment where no line would end, the code continues on an indented line. */
  #strayComments(): Doc {
    return this.#comment() ? indent(this.gap("")) : "";
  }

  #tokenStart(): number {
    return this.#tokens[this.#nextToken]?.startOffset ?? this.#text.length;
  }

  /** The next comment, if it comes before the next token. */
  #comment(): IToken | undefined {
    const comment = this.#comments[this.#nextComment];
    return comment && comment.startOffset < this.#tokenStart() ? comment : undefined;
  }

  #take(comment: IToken): string {
    this.#nextComment++;
    this.#offset = endOf(comment);
    this.#afterComment = true;
    return comment.image.trimEnd();
  }

  #trailingComment(): Doc {
    const comment = this.#comment();
    if (!comment || this.#nextToken === 0 || startsLine(this.#text, comment.startOffset)) return "";
    return [trim, lineSuffix([" ", this.#take(comment)])];
  }

  #commentLines(blank: Blank): Doc {
    const opens = OPENERS.has(this.#tokens[this.#nextToken - 1]?.image);
    const first = opens ? "never" : blank === "always" ? blank : "kept";
    const lines: Doc[] = [];
    for (let comment = this.#comment(); comment; comment = this.#comment()) {
      lines.push([
        hardline,
        this.#blankLine(lines.length > 0 ? "kept" : first, comment.startOffset),
        this.#take(comment),
      ]);
    }
    return lines;
  }

  #blankLine(blank: Blank, before: number): Doc {
    const wanted = blank === "kept" ? /\n[^\S\n]*\n/.test(this.#text.slice(this.#offset, before)) : blank === "always";
    return wanted ? hardline : "";
  }
}
