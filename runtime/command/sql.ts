// An unclosed string or comment runs to the end, so that no match is ever retried.
const STANDARD = /'[^']*'?|"[^"]*"?|--[^\n]*|\/\*(?!!)[\s\S]*?(?:\*\/|$)/g;
const WITH_BACKSLASHES =
  /'(?:[^'\\]|\\[\s\S]?)*'?|"(?:[^"\\]|\\[\s\S]?)*"?|(?:--\s|#)[^\n]*|\/\*(?!!)[\s\S]*?(?:\*\/|$)/g;

/**
 * SQL statements in lower case, with single spaces, and without comments or the text of strings. Dialects disagree
 * on where a string ends, so the statements of both readings are given.
 */
export function statementsOf(sql: string): string[] {
  const readings = /[\\#]|--/.test(sql) ? [STANDARD, WITH_BACKSLASHES] : [STANDARD];
  return readings
    .flatMap((quoted) =>
      sql.replace(quoted, (text) => (/^['"]/.test(text) ? " '' " : " ")).split(/;|\/\*!\d*|\n(?=[.\\])/),
    )
    .map((statement) => statement.trim().replace(/\s+/g, " ").toLowerCase())
    .filter(Boolean);
}
