// How far a credential reaches depends on the quotes around it: in `echo 'token='; rm x; echo 'y'` the quote after
// `token=` closes a text, and masking up to the next one would hide a command.

/** The inside of a pair of quotes, or the whole text. */
interface Scope {
  readonly start: number;
  readonly end: number;
}

const QUOTED = /\\[\s\S]|(?<!\S)#.*|'[^']*'|"[^"\\]*(?:\\[\s\S][^"\\]*)*"/g;
/** A shell word, up to any command that is substituted into it. The first form is a text quoted inside double quotes. */
const WORD =
  /^(?:\\"[^"`]*\\"|\$'(?:\\.|[^'\\])*'|'[^']*'|"(?:\\[\s\S]|(?!\$\()[^"`\\])*"?|\\[\s\S]|(?!\$\()[^\s"`;&|<>()\\])*/;
/** What seems to be a closing quote may open a value, as inside `"$(…)"`. It is taken as one unless it reads as a command. */
const DOUBTFUL = /^(['"])(?![\s;&|$])(?:(?:(?!\$\()[^'"`\s])+\1|[^'"`;&|\n(]+\1|[^\s'"`;&|<>()]+)/;
const UNTIL_COMMAND = /^(?:(?!\$\()[^`])*/;
const VARIABLE = /^"?\$[\w{(]/;
/** A quoted text that starts so is one setting or header, spaces and all, unless a shell is to read it. */
const SETTING = /^(?:[\w.-]+=|[\w-]+: ?(?:\w+ )?)$/;
const BEFORE_SCRIPT = /(?:^| )(?:-[a-z]*c|--command|eval|watch|ssh [^;&|\n]*) +$/;
const MAX_LOOK_BACK = 200;

/** Returns a function that finds where the value that starts at a position in `text` ends. */
export function valueEnds(text: string): (start: number) => number {
  const scopes = new Array<Scope>(text.length + 1);
  markScopes(text, { start: 0, end: text.length }, scopes);
  return (start) => {
    const scope = scopes[start] as Scope;
    const rest = text.slice(start, scope.end);
    const quote = text[scope.start - 1];
    if (rest === "") return start + matchedLength(DOUBTFUL, text.slice(start));
    if (quote !== "'" && VARIABLE.test(rest)) return start;
    if (!quote || !isSetting(text, scope, start)) return start + matchedLength(WORD, rest);
    return quote === "'" ? scope.end : start + matchedLength(UNTIL_COMMAND, rest);
  };
}

/** A text of the same length in which each operator that is left ends a command. */
export function withoutQuotedOperators(text: string): string {
  return text.replace(QUOTED, (found, at: number) => (opensScript(text, at) ? found : found.replace(/[;&|\n]/g, " ")));
}

const opensScript = (text: string, quote: number): boolean =>
  BEFORE_SCRIPT.test(text.slice(Math.max(0, quote - MAX_LOOK_BACK), quote));

/** Notes the innermost scope of each position. A closing quote counts as inside. */
function markScopes(text: string, scope: Scope, scopes: Scope[]): void {
  scopes.fill(scope, scope.start, scope.end + 1);
  for (const { 0: found, index } of text.slice(scope.start, scope.end).matchAll(QUOTED)) {
    const opening = scope.start + index;
    if (/^['"]/.test(found)) markScopes(text, { start: opening + 1, end: opening + found.length - 1 }, scopes);
  }
}

function isSetting(text: string, scope: Scope, valueStart: number): boolean {
  return (
    valueStart - scope.start < MAX_LOOK_BACK &&
    SETTING.test(text.slice(scope.start, valueStart)) &&
    !opensScript(text, scope.start - 1)
  );
}

function matchedLength(pattern: RegExp, text: string): number {
  return pattern.exec(text)?.[0].length ?? 0;
}
