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

/** The forms of the statements that change data or rights. "Drop table support for Oracle" is not of them. */
function changePattern(): RegExp {
  const names = /[\w.$`'[\]-]+(, ?[\w.$`'[\]-]+)*/.source;
  const dropped = "table|database|schema|index|(materialized )?view|keyspace|user|role|sequence|type|function|owned by";
  const forms = [
    `drop (${dropped})( if exists)? ${names}( cascade| restrict| purge| on \\S+| with .*| ?\\(.*)?$`,
    `truncate( table)?( only)? ${names}( cascade| restrict| (restart|continue) identity)*$`,
    `delete from( only)? ${names}($| (where|using|returning|limit|order|as) )`,
    `update( only)? ${names}( as)?( \\w+)? set \\S+ ?=`,
    `alter (table|user|role|system) `,
    `(grant|revoke) [a-z, ]{1,200} on [^;]{1,200} (to|from) ${names}( with grant option)?$`,
  ];
  return new RegExp(`(^|^with .*?[()] ?|\\bbegin )(${forms.join("|")})`);
}

const CHANGE = /* @__PURE__ */ changePattern();

/** The statements that change something, in a text that may as well be prose. */
export const changesIn = (text: string): string[] =>
  /\b(drop|truncate|delete|update|alter|grant|revoke)\b/i.test(text)
    ? statementsOf(text).filter((statement) => CHANGE.test(statement.replace(/ ?\. ?/g, ".").replaceAll(" ,", ",")))
    : [];
