import {
  EmbeddedActionsParser,
  EOF,
  type IParserErrorMessageProvider,
  type IRecognitionException,
  type IToken,
  isRecognitionException,
  type TokenType,
  tokenLabel,
  tokenMatcher,
} from "chevrotain";
import type { Span } from "../diagnostic.ts";
import { endOf, startsLine } from "../lexer.ts";
import { MAX_HEIGHT, MAX_NESTING, MAX_SYNTAX_ERRORS } from "../limits.ts";
import { decode, unquote } from "../literals.ts";
import type { Report, SyntaxProblem } from "../problem.ts";
import type * as Syntax from "../syntax.ts";
import { Identifier, Keyword, Sign, StringLiteral, TOKEN_TYPES, Word } from "../tokens.ts";
import { heightOf } from "../walk.ts";

/** The state of parsing one file. */
export interface Reading {
  readonly path: string;
  readonly text: string;
  readonly docs: ReadonlyMap<number, string>;
  readonly problems: SyntaxProblem[];
  /** Messages, whose holes are parsed once the rest of the file has been. */
  readonly messages: { readonly token: IToken; readonly parts: (string | Syntax.Expr)[] }[];
  nextId: number;
}

/** Abandons the construct being read. The problem has been reported. */
class Abandoned extends Error {}

/** Each "message" is only the phrase for what was expected. */
const EXPECTATIONS: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => tokenLabel(expected),
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? "",
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? "",
  buildNotAllInputParsedMessage: () => "",
};

export const TOP_LEVEL_ONLY = new Set([
  "import",
  "const",
  "fn",
  "extern",
  "type",
  "contract",
  "ruleset",
  "commands",
  "agent",
  "test",
]);

/**
 * Spans, names, limits and error recovery. Recovery is by whole declarations, members and clauses: Chevrotain's own
 * guesses at single tokens cause follow-on errors in a language without separators.
 */
export abstract class BaseParser extends EmbeddedActionsParser {
  protected reading: Reading = { path: "", text: "", docs: new Map(), problems: [], messages: [], nextId: 0 };
  /** Chevrotain's index of the last token consumed, which its typings leave out. */
  declare protected currIdx: number;
  #nesting = 0;

  constructor() {
    // Where keywords double as names, alternatives overlap on purpose and the first that fits wins.
    super(TOKEN_TYPES, { maxLookahead: 1, skipValidations: true, errorMessageProvider: EXPECTATIONS });
  }

  protected readonly report: Report = (problem) => {
    const { problems } = this.reading;
    if (problems.length > MAX_SYNTAX_ERRORS || problems.at(-1)?.span.start === problem.span.start) return;
    problems.push(problems.length < MAX_SYNTAX_ERRORS ? problem : { ...problem, kind: "limit", limit: "errors" });
  };

  protected at(type: TokenType, ahead = 1): boolean {
    return tokenMatcher(this.LA(ahead), type);
  }

  protected spanOf(token: IToken): Span {
    const file = this.reading.path;
    if (token.tokenType !== EOF) return { file, start: token.startOffset, end: endOf(token) };
    const end = endOf(this.LA(0));
    return { file, start: end, end };
  }

  /** The offset of the next token. */
  protected start(): number {
    return this.LA(1).startOffset;
  }

  /** Makes a node that runs from `start` to the end of the last token consumed. */
  protected node<const Fields extends object>(start: number, fields: Fields): Fields & Syntax.Node {
    const node = fields as Fields & { id: number; span: Span };
    node.id = this.reading.nextId++;
    node.span = { file: this.reading.path, start, end: endOf(this.LA(0)) };
    return node;
  }

  protected documented<const Fields extends object>(start: number, fields: Fields): Fields & Syntax.Node {
    const doc = this.reading.docs.get(start);
    return this.node(start, doc ? { ...fields, doc } : fields);
  }

  protected name(type: TokenType = Identifier): Syntax.Name {
    const { startOffset, image } = this.CONSUME(type);
    return this.node(startOffset, { kind: "name", text: image });
  }

  protected string(): Syntax.StringLiteral {
    const token = this.CONSUME(StringLiteral);
    return this.node(token.startOffset, { kind: "literal", value: this.ACTION(() => this.textOf(token)) });
  }

  protected textOf(token: IToken): string {
    return decode(unquote(token.image, this.spanOf(token), this.report), this.report);
  }

  /** Any word, or a quoted name. */
  protected readonly key = this.RULE("key", (): Syntax.Name => {
    const quoted = (): Syntax.Name => this.node(this.start(), { kind: "name", text: this.string().value });
    return this.OR({ DEF: [{ ALT: () => this.name(Word) }, { ALT: quoted }], ERR_MSG: "a name" });
  });

  /** Consumes the next token if it is of this type. */
  protected accept(type: TokenType): boolean {
    if (this.RECORDING_PHASE || !this.at(type)) return false;
    this.CONSUME(type);
    return true;
  }

  /** One alternative for each of the keywords, which `read` is given once it has been consumed. */
  protected on<const Text extends keyof typeof Keyword, Result>(
    words: Text[],
    read: (word: Text, start: number) => Result,
  ): { ALT: () => Result }[] {
    return words.map((word) => ({ ALT: () => read(word, this.CONSUME(Keyword[word]).startOffset) }));
  }

  protected separated<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(Sign[","])) items.push(item());
    return items;
  }

  /** Items between brackets, with commas between them and optionally after the last. */
  protected bracketed<Item>(open: "(" | "[" | "{", item: () => Item): Item[] {
    const close = ({ "(": ")", "[": "]", "{": "}" } as const)[open];
    this.CONSUME(Sign[open]);
    if (this.RECORDING_PHASE) return [item()];
    const items: Item[] = [];
    while (!this.at(Sign[close])) {
      items.push(item());
      if (!this.accept(Sign[","])) break;
    }
    if (this.accept(Sign[close])) return items;
    const expected = `\`,\` or \`${close}\``;
    if (!this.at(Sign["}"]) && !this.at(EOF)) this.abandon(expected);
    // A call that is still being typed keeps its tree, for the editor's sake.
    this.unexpected(expected);
    return items;
  }

  protected abandon(expected: string): never {
    this.unexpected(expected);
    throw new Abandoned();
  }

  protected unexpected(expected: string, token: IToken = this.LA(1)): void {
    // An unclosed string has swallowed the rest of its line, and with it what is expected.
    const last = this.reading.problems.at(-1);
    if (last?.kind === "unclosed" && last.span.start === this.LA(0).startOffset) return;
    const found = token.tokenType === EOF ? undefined : token.image;
    const reserved = expected === "a name" && tokenMatcher(token, Word);
    this.report({ kind: "unexpected", span: this.spanOf(token), expected, found, reserved });
  }

  /** Reads something that may contain itself, within the limits that protect every later pass's stack. */
  protected nested<Result extends Syntax.Node>(read: () => Result): Result {
    if (this.RECORDING_PHASE) return read();
    if (this.#nesting >= MAX_NESTING) this.#refuse("nesting", this.spanOf(this.LA(1)));
    const first = this.currIdx;
    this.#nesting++;
    const result = read();
    const mayBeTall = --this.#nesting === 0 && this.currIdx - first > MAX_HEIGHT;
    if (mayBeTall && heightOf(result) > MAX_HEIGHT) this.#refuse("height", result.span);
    return result;
  }

  #refuse(limit: "nesting" | "height", span: Span): never {
    this.report({ kind: "limit", span, limit });
    throw new Abandoned();
  }

  /** Reads something, or reports why it cannot be read. */
  protected attempt<Result>(read: () => Result): Result | undefined {
    const nesting = this.#nesting;
    try {
      return read();
    } catch (error) {
      this.#nesting = nesting;
      if (error instanceof Abandoned) return undefined;
      if (!isRecognitionException(error as Error)) throw error;
      const { message, token } = error as IRecognitionException;
      this.unexpected(message, token);
      return undefined;
    }
  }

  protected get exhausted(): boolean {
    return this.at(EOF) || this.reading.problems.length > MAX_SYNTAX_ERRORS;
  }

  /** A field may be called `type`, so the keyword alone does not tell. */
  protected atDeclarationWord(): boolean {
    if (!TOP_LEVEL_ONLY.has(this.LA(1).image)) return false;
    return this.at(Identifier, 2) || this.at(StringLiteral, 2) || this.at(Sign["{"], 2);
  }

  /** A declaration at the left margin ends whatever was left open before it. */
  #atDeclaration(): boolean {
    return this.atDeclarationWord() && this.reading.text[this.start() - 1] === "\n";
  }

  protected atLineStart(): boolean {
    return startsLine(this.reading.text, this.start());
  }

  /** Goes back to the token after `mark`, then skips past the error to the next place where reading can resume. */
  protected resync(mark: number, resumes: (depth: number) => boolean): void {
    const failed = Math.max(this.currIdx, mark + 1);
    let depth = 0;
    for (this.currIdx = mark; !this.at(EOF); this.currIdx++) {
      if (this.currIdx > mark && this.#atDeclaration()) return;
      if (this.currIdx >= failed && resumes(depth)) return;
      if (this.at(Sign["{"])) depth++;
      else if (this.at(Sign["}"])) depth--;
    }
  }

  /** Members between braces. One that cannot be read is skipped, up to the next for which `starts` holds. */
  protected block<Member>(member: () => Member, starts: () => boolean, ends?: () => boolean): Member[] {
    const open = this.CONSUME(Sign["{"]);
    if (this.RECORDING_PHASE) return [member()];
    const members: Member[] = [];
    const known = this.reading.problems.length;
    while (!this.accept(Sign["}"])) {
      if (this.exhausted || this.#atDeclaration() || ends?.()) {
        const noticed = this.spanOf(this.LA(1));
        // After another error, the brace may only have been skipped.
        const intact = this.reading.problems.length === known;
        if (intact) this.report({ kind: "unclosed", span: this.spanOf(open), opener: "{", noticed });
        break;
      }
      const mark = this.currIdx;
      const read = this.attempt(member);
      if (read) members.push(read);
      else this.resync(mark, (depth) => depth <= 0 && (this.at(Sign["}"]) || starts() || ends?.() === true));
    }
    return members;
  }
}
