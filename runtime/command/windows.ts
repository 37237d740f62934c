// Plain lines of PowerShell and cmd are put into Bash, so that one analysis serves all three.
import type { Analysis } from "./analysis.ts";
import type { Extent } from "./invocation.ts";
import { quoteArgv } from "./quote.ts";
import { UNKNOWN } from "./unknown.ts";

type Dialect = "powershell" | "cmd";

interface Syntax {
  /** Cuts a line into comments, strings, operators, spaces and runs of other characters. */
  readonly token: RegExp;
  /** Cuts text into escapes, variables and runs of other characters. */
  readonly piece: RegExp;
  /** Outside strings, what cannot be followed. */
  readonly unreadable: RegExp;
}

const SYNTAX: Readonly<Record<Dialect, Syntax>> = {
  powershell: {
    token:
      /(?<!\S)#.*|<#[\s\S]*?(?:#>|$)|'(?:[^']|'')*'|"(?:[^"`]|`.|"")*"|[\d*]?>>?(?:&\d)?|&&|\|\||[$@]?[({]|(?:`\r?[\s\S]|\$\{[\w:]+\}|[^\s'"`;|&(){},>])+|[\s\S]/g,
    piece: /`[\s\S]|\$\{?(?:env:)?\w+\}?|[^`$]+|\$/gi,
    // .NET calls, methods, here-strings, splatting, and quotes that are unclosed or typographic.
    unreadable: /\]::|\.\w+\(|@['"]|\s@\w+(\s|$)|['"\u2018-\u201e]|\s[\u2013-\u2015]/,
  },
  cmd: {
    token: /"[^"]*"|\d?>>?(?:&\d)?|&&|\|\||(?:\^[\s\S]|[^\s"|&(),;<>])+|[\s\S]/g,
    piece: /\^[\s\S]|%\w+%|[^^%]+|%/g,
    unreadable: /"|%[~%]|%\w+:|![\w]+!|(^|[&|(])\s*(for|if)\s/i,
  },
};

/** The variables of Windows that have a counterpart in Bash. */
const VARIABLES: Readonly<Record<string, string>> = {
  HOME: '"$HOME"',
  USERPROFILE: '"$HOME"',
  APPDATA: '"$HOME"/AppData/Roaming',
  LOCALAPPDATA: '"$HOME"/AppData/Local',
  TEMP: '"$TMPDIR"',
  TMP: '"$TMPDIR"',
  CD: '"$PWD"',
  SYSTEMDRIVE: "C:",
  SYSTEMROOT: "C:/Windows",
  WINDIR: "C:/Windows",
  NULL: "/dev/null",
  TRUE: "true",
  FALSE: "false",
};

/** The commands that mean something else to Bash, or that it must see as its own. */
const COMMANDS = /* @__PURE__ */ new Map([
  ["set-location", "cd"],
  ["push-location", "cd"],
  ["sl", "cd"],
  ["cd", "cd"],
  ["chdir", "cd"],
  ["type", "cat"],
  ["write-output", "echo"],
  ["write-host", "echo"],
  ["rem", "echo"],
  ["ri", "remove-item"],
  ["rm", "remove-item"],
]);

const nameInBash = (token: string): string | undefined => COMMANDS.get(token.toLowerCase());

const literal = (text: string): string => quoteArgv([text.replaceAll("\\", "/")]);

function expanded(text: string, { piece }: Syntax): string {
  const pieces = (text.match(piece) ?? [""]).map((part) => {
    if (/^[`^]/.test(part)) return /\s$/.test(part) ? " " : literal(part.slice(1));
    const name = /^[$%]\{?(?:env:)?(\w+)/i.exec(part)?.[1]?.toUpperCase();
    return name ? (VARIABLES[name] ?? `"$${name}"`) : literal(part);
  });
  return pieces.join("");
}

/** A word or a string. */
function word(token: string, syntax: Syntax): string {
  const isQuoted = token[0] === '"' || (token[0] === "'" && syntax === SYNTAX.powershell);
  const text = isQuoted ? token.slice(1, -1) : token;
  const home = /^~(?=[\\/]|$)/.test(text) ? '"$HOME"' : "";
  const rest = text.slice(home ? 1 : 0);
  return home + (isQuoted && token[0] === "'" ? literal(rest) : expanded(rest, syntax));
}

/** Parentheses and blocks become substitutions, so the commands in them are judged whether or not they would run. */
function fromPowerShell(tokens: readonly string[]): string {
  let bash = "";
  let isStart = true;
  for (const token of tokens) {
    const opens = /^[$@]?[({]$/.test(token);
    const parts = /^([;|\n]|&&|\|\|)$/.test(token);
    if (/^<?#/.test(token)) continue;
    if (/^[^\S\n]$|^,$/.test(token)) bash += " ";
    else if (parts) bash += token === ";" ? "\n" : token;
    else if (token === "&") bash += isStart ? "command " : "\n";
    else if (/^[)}]$/.test(token)) bash += "\n)";
    else if (/^[\d*]?>/.test(token)) bash += token.replace("*", "");
    else if (token === "=") bash += "\n";
    else {
      // What starts with a value, a test or a block is an expression, which only prints.
      if (isStart && (opens || /^([$'"[\d!-]|(if|elseif|else|for|while|do|switch|function)$)/i.test(token)))
        bash += "echo ";
      bash += opens ? "$( " : (isStart && nameInBash(token)) || word(token, SYNTAX.powershell);
    }
    isStart = opens || parts || token === "=" || (isStart && /^\s$/.test(token));
  }
  return bash;
}

function fromCmd(tokens: readonly string[]): string {
  const parts = tokens.map((token, index) => {
    if (/^[,;\r]$/.test(token)) return " ";
    if (token === "&") return "\n";
    if (/^([\s|()<]|&&|\|\||\d?>.*)$/.test(token)) return token;
    if (/^nul$/i.test(token)) return "/dev/null";
    // Paths have backslashes here, so `/s/q` is two switches.
    if (/^(\/[a-z](:\w+)?)+$|^\/[a-z]+$/i.test(token)) return token.replaceAll("/", " -");
    const isStart = /^[&|(\n]*$/.test(tokens[tokens[index - 1] === " " ? index - 2 : index - 1] ?? "");
    return (isStart && nameInBash(token)) || word(token.replace(/^@/, ""), SYNTAX.cmd);
  });
  return parts.join("");
}

/** `if exist dist …`, after which the command is judged as if it always ran. */
const EXISTENCE_TEST = /(?<=^|[&|(] ?)if (not )?exist ("[^"]*"|[^\s"&|]+) /gi;

/** What follows `/c`. If that is several words, their quotes stay. */
function cmdLine(words: readonly string[]): string {
  const rest = words.slice(words.findIndex((text) => /^\/+[ck]$/i.test(text)) + 1);
  return rest.map((text) => (rest.length > 1 && text.includes(" ") ? `"${text}"` : text)).join(" ");
}

/** `words` are a whole line, or the arguments that `cmd` or `powershell` joins into one. */
export function asBash(words: readonly string[], dialect: Dialect, analysis: Analysis, extent: Extent): string {
  const syntax = SYNTAX[dialect];
  const line = dialect === "cmd" ? cmdLine(words).replace(EXISTENCE_TEST, "") : words.join(" ");
  if (line === UNKNOWN) return line;
  const tokens = line.match(syntax.token) ?? [];
  const isText = (token: string): boolean => token.length > 1 && /^(["'#]|<#)/.test(token) && !/^".*\$\(/s.test(token);
  if (syntax.unreadable.test(tokens.map((token) => (isText(token) ? " " : token)).join("")))
    analysis.obstruct("unparseable", `This is more of ${dialect} than can be read`, extent);
  return dialect === "cmd" ? fromCmd(tokens) : fromPowerShell(tokens);
}
