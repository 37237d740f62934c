import type { Span } from "./diagnostic.ts";

/** What the parser found wrong, as facts. The compiler's catalogue words them. */
export type SyntaxProblem = { readonly span: Span } & (
  | { readonly kind: "unexpected"; readonly expected: string; readonly found?: string; readonly reserved?: boolean }
  | { readonly kind: "unclosed"; readonly opener: string; readonly noticed?: Span }
  | { readonly kind: "escape" | "number"; readonly text: string }
  | { readonly kind: "limit"; readonly limit: "length" | "nesting" | "height" | "errors" }
);

export type Report = (problem: SyntaxProblem) => void;
