import { type AST, RegExpParser, RegExpValidator, visitRegExpAST } from "@eslint-community/regexpp";
import type { Pattern } from "../../runtime/shape.ts";

const MAX_LENGTH = 10_000;
const MAX_NESTING = 100;

/** The syntax that every supported engine has. */
const SYNTAX = { ecmaVersion: 2023 } as const;

function checkFlags(flags: string): void {
  for (const [index, flag] of [...flags].entries()) {
    if (!"imsu".includes(flag)) throw new SyntaxError(`the flag \`${flag}\` is not supported; use i, m, s or u`);
    if (flags.indexOf(flag) < index) throw new SyntaxError(`the flag \`${flag}\` is given twice`);
  }
}

/** Throws a SyntaxError that says what is wrong, if the pattern is malformed or cannot run in linear time. */
export function parsePattern({ source, flags }: Pattern): AST.Pattern {
  checkFlags(flags);
  if (source.length > MAX_LENGTH) throw new SyntaxError(`the pattern is longer than ${MAX_LENGTH} characters`);
  const mode = { unicode: flags.includes("u") };
  let depth = 0;
  new RegExpValidator({
    ...SYNTAX,
    onDisjunctionEnter() {
      if (depth++ > MAX_NESTING) throw new SyntaxError(`groups are nested more than ${MAX_NESTING} deep`);
    },
    onDisjunctionLeave: () => depth--,
  }).validatePattern(source, 0, source.length, mode);
  const pattern = new RegExpParser(SYNTAX).parsePattern(source, 0, source.length, mode);
  visitRegExpAST(pattern, {
    onBackreferenceEnter({ raw }) {
      throw new SyntaxError(`the back-reference \`${raw}\` cannot be matched in linear time`);
    },
  });
  return pattern;
}

/** An element as a pattern by itself. A backslash before a `c` that starts no escape stands for itself. */
export const aloneSource = ({ raw }: AST.Element): string => (raw === "\\" ? "\\\\" : raw);

export const isAnchor = (element: AST.Element | undefined, kind: "start" | "end"): boolean =>
  element?.type === "Assertion" && element.kind === kind;
