import { docComments, endOf, tokenize } from "./lexer.ts";
import { MAX_SOURCE_LENGTH } from "./limits.ts";
import { ShieldParser } from "./parser/declarations.ts";
import type { SyntaxProblem } from "./problem.ts";
import type { Declaration, SourceFile } from "./syntax.ts";

export interface Parsed {
  readonly file: SourceFile;
  readonly problems: readonly SyntaxProblem[];
}

let parser: ShieldParser | undefined;

/** The same text however an editor saved it. Lines and columns are unchanged. */
export function normalizeSource(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

/** Never throws: the tree holds whatever could be read. */
export function parse(path: string, saved: string): Parsed {
  const text = normalizeSource(saved);
  if (text.length > MAX_SOURCE_LENGTH) {
    const problem: SyntaxProblem = { kind: "limit", limit: "length", span: { file: path, start: 0, end: 0 } };
    return { file: { path, text, declarations: [], comments: [] }, problems: [problem] };
  }
  const lexed = tokenize(text);
  const problems: SyntaxProblem[] = [];
  parser ??= new ShieldParser();
  const reading = { path, text, docs: docComments(text, lexed), problems, messages: [], nextId: 0 };
  const declarations = markDamaged(parser.read(reading, lexed.tokens), problems);
  const comments = lexed.comments.map((comment) => ({ file: path, start: comment.startOffset, end: endOf(comment) }));
  return { file: { path, text, declarations, comments }, problems };
}

/** A problem at a declaration's first token may belong to the one before, which was cut short there. */
function markDamaged(declarations: Declaration[], problems: readonly SyntaxProblem[]): Declaration[] {
  return declarations.map((declaration, index) => {
    const end = declarations[index + 1]?.span.start ?? Infinity;
    const damaged = problems.some(({ span }) => declaration.span.start <= span.start && span.start <= end);
    return damaged ? { ...declaration, damaged } : declaration;
  });
}
