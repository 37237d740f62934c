import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { renderDiagnostics } from "../../compiler/diagnostics/render.ts";
import { emitModule, instantiate } from "../../compiler/emit/index.ts";
import { tokenize } from "../../grammar/lexer.ts";
import { parse } from "../../grammar/parse.ts";
import type { Node } from "../../grammar/syntax.ts";
import { Keyword, Sign } from "../../grammar/tokens.ts";
import { childrenOf } from "../../grammar/walk.ts";
import { analyzed, FIXTURES, fixture } from "../check/support.ts";

const SETTINGS = { seed: 20_310_501, numRuns: Number(process.env.FUZZ_RUNS ?? 600) };

const SAMPLES = readdirSync(FIXTURES)
  .filter((name) => name.endsWith(".shield"))
  .map((name) => tokenize(fixture(name)).tokens.map(({ image }) => image));

const piece = fc.oneof(
  fc.constantFrom(...Object.keys(Keyword), ...Object.keys(Sign)),
  fc.constantFrom(
    "\n",
    "p",
    "__proto__",
    "constructor",
    "1",
    '"',
    "`",
    '"{p}"',
    '"{"',
    "/a/",
    "///",
    "\\",
    "\u0000",
    "😀",
  ),
);

/** A sample with a few tokens dropped, added or replaced. */
const mutated = fc
  .tuple(
    fc.constantFrom(...SAMPLES),
    fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.array(piece, { maxLength: 2 })), { maxLength: 3 }),
  )
  .map(([sample, edits]) =>
    edits.reduce((tokens, [at, drop, add]) => tokens.toSpliced(at % tokens.length, drop, ...add), sample).join(" "),
  );
const soup = fc.array(piece, { maxLength: 40 }).map((pieces) => pieces.join(" "));
const anyText = fc.oneof(mutated, soup, fc.string({ unit: "binary" }));

const { expression } = fc.letrec<{ expression: string }>((tie) => {
  const inner = tie("expression");
  const fill = (...forms: string[]) =>
    fc
      .tuple(fc.constantFrom(...forms), inner, inner)
      .map(([form, a, b]) => `(${form.replace("A", a).replace("B", b)})`);
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("p", "p.a", "p.b", "p.c", "s", "s.x", "1", '"x"', "true", "null", "[]", "{}"),
      fill(...["and", "or", "==", "<", "in", "not in", "??", "+", "/"].map((operator) => `A ${operator} B`)),
      fill("not A", "-A", "A.a", "A[B]", "[A, ...B]", "{ a: A, ...B }", "A is int", "A matches /x/", "s.x ? A : B"),
      fill("has(A)", "len(A)", "max(A, B)", "A.any(s => B)", "A.filter(s => B)", "A.find(s => B)", "A.split(B)"),
    ),
  };
});

function misplaced(node: Node, ids: Set<number>): Node[] {
  const isRepeated = ids.has(node.id);
  ids.add(node.id);
  const children = childrenOf(node);
  const outside = children.filter(({ span }) => !(node.span.start <= span.start && span.end <= node.span.end));
  return [...(isRepeated ? [node] : []), ...outside, ...children.flatMap((child) => misplaced(child, ids))];
}

test("any text parses to a tree whose ids are unique and whose spans nest", () => {
  const property = fc.property(anyText, (text) => {
    const ids = new Set<number>();
    expect(parse("f", text).file.declarations.flatMap((node) => misplaced(node, ids))).toEqual([]);
  });
  fc.assert(property, SETTINGS);
});

test("any text gets a program or errors that point into it", () => {
  const property = fc.property(anyText, (text) => {
    const { program, diagnostics, sources } = analyzed(text);
    expect(program === undefined).toBe(diagnostics.some(({ severity }) => severity === "error"));
    for (const { span } of diagnostics.flatMap(({ labels }) => labels)) {
      expect(0 <= span.start && span.start <= span.end && span.end <= (sources.get(span.file)?.length ?? 0)).toBe(true);
    }
    expect(renderDiagnostics(diagnostics, sources)).not.toMatch(/NaN|\[object|Expecting/);
  });
  fc.assert(property, SETTINGS);
});

test("any expression parses, and compiles to working code if the checker accepts it", () => {
  const property = fc.property(expression, (source) => {
    const contract = 'contract P { a?: int | null, b: string[], c: { a: "x" } | { a: "y", b: P } }';
    const { program, diagnostics } = analyzed(`${contract} ruleset r(p: P, s) { rule x { require ${source} == s } }`);
    expect(diagnostics.map(({ code }) => code)).not.toContain("syntax");
    if (program) expect(instantiate(emitModule(program))).toHaveProperty("r");
  });
  fc.assert(property, SETTINGS);
});
