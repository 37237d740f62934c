import type { HereDoc, ParameterExpansionPart, ParsedScript, SyntaxNode, Word, WordPart } from "unbash";
import { isGlob } from "../glob.ts";
import type { Budget } from "../limits.ts";
import type { Stream } from "../stream.ts";
import { SOME_NAME, UNKNOWN } from "../unknown.ts";
import { DEFAULT_IFS, type State } from "./state.ts";

/** What expanding a word needs from the shell around it. */
export interface Surroundings {
  readonly state: State;
  readonly budget: Budget;
  /** Analyses a command substitution, and gives what it prints. */
  capture(script: ParsedScript | undefined): Stream;
  /** Analyses a process substitution, and gives the path that stands for it. */
  connect(script: ParsedScript | undefined, operator: "<" | ">"): string;
  /** Analyses the substitutions in syntax whose value is not worked out. */
  search(node: SyntaxNode): void;
}

const PLAIN = /^[\w./:=,%+@-]*$/;
const QUOTED = /^('[^']*'|"[^"$`\\]*")$/;
const PLAIN_NAMES = /^([$!?#]|RANDOM|PPID|BASHPID|E?UID|SECONDS|USER|LOGNAME|HOSTNAME)$/;
/** The scratch files through which a step of GitHub Actions hands on its results. */
const RUNNER_FILES = /^GITHUB_(ENV|OUTPUT|PATH|STEP_SUMMARY)$/;

function variable(name: string, { variables, parameters, folders }: State): string {
  if (name === "@" || name === "*") return parameters?.slice(1).join(" ") ?? UNKNOWN;
  if (/^\d+$/.test(name)) return parameters ? (parameters[Number(name)] ?? "") : UNKNOWN;
  if (name === "PWD" && folders.length === 1 && !variables.has(name)) return folders[0] as string;
  if (RUNNER_FILES.test(name)) return variables.get(name) ?? `/tmp/${name}`;
  return variables.get(name) ?? (PLAIN_NAMES.test(name) ? SOME_NAME : UNKNOWN);
}

/** `${name%.txt}`, as in a loop that renames files. */
function withoutSuffix(value: string, suffix: Word): string {
  if (PLAIN.test(suffix.text) && value.endsWith(suffix.text))
    return value.slice(0, value.length - suffix.text.length) || UNKNOWN;
  const dot = value.lastIndexOf(".");
  return suffix.text === ".*" && dot > value.lastIndexOf("/") + 1 ? value.slice(0, dot) : UNKNOWN;
}

function parameter(part: ParameterExpansionPart, shell: Surroundings): string {
  const { operation, prefix, index } = part;
  const value = variable(part.parameter, shell.state);
  if (!operation && !prefix && !index) return value;
  if (!prefix && !index && operation?.type === "Default" && /^:?[-?]$/.test(operation.operator)) {
    const fallback = expandText(operation.operand, shell);
    return value === "" ? (operation.operator === ":-" ? fallback : UNKNOWN) : value;
  }
  shell.search(part);
  if (prefix === "#") return SOME_NAME;
  return !prefix && !index && operation?.type === "Remove" && operation.operator === "%"
    ? withoutSuffix(value, operation.operand)
    : UNKNOWN;
}

function partText(part: WordPart, shell: Surroundings): string {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
    case "LocaleString":
      return partsText(part.parts, shell);
    case "SimpleExpansion":
      return variable(part.text.slice(1), shell.state);
    case "ParameterExpansion":
      return parameter(part, shell);
    case "CommandExpansion": {
      const { paths, text } = shell.capture(part.script);
      if (paths) return paths.join("\n");
      let end = text.length;
      while (text[end - 1] === "\n") end--;
      return text.slice(0, end);
    }
    case "ProcessSubstitution":
      return shell.connect(part.script, part.operator);
    case "BraceExpansion":
      return part.parts ? `{${partsText(part.parts, shell)}}` : part.text.replace(/\\./g, UNKNOWN);
    case "Glob":
      if (part.parts) shell.search(part);
      return part.value;
    case "ExtendedGlob":
    case "ArithmeticExpansion":
      shell.search(part);
      return part.type === "ExtendedGlob" ? "*" : SOME_NAME;
  }
}

function partsText(parts: readonly WordPart[], shell: Surroundings): string {
  let text = "";
  for (const part of parts) text += partText(part, shell);
  shell.budget.spend(text.length);
  return text;
}

function withHome(word: Word, text: string, state: State): string {
  if (word.text[0] !== "~" && word.text[0] !== "{") return text;
  return text.replace(/^~([\w.+-]*)(?=\/|$)/, (_, user: string) => {
    if (user === "" || user === "+") return variable(user === "" ? "HOME" : "PWD", state);
    return user === "root" ? "/root" : /^[a-z_]/i.test(user) ? `/home/${user}` : UNKNOWN;
  });
}

/** A word where it is not split: in an assignment, a here-string or a redirection. */
export function expandText(word: Word, shell: Surroundings): string {
  if (PLAIN.test(word.text)) return word.text;
  return withHome(word, word.parts ? partsText(word.parts, shell) : word.value, shell.state);
}

export function expandHereDocument({ body, delimiter, operator }: HereDoc, shell: Surroundings): string {
  const literal = (): string => (delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, "$1"));
  const text = body.parts ? partsText(body.parts, shell) : literal();
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}

/** Expands `a{b,c}d`, innermost first. A sequence such as `{1..9}` becomes a glob. */
function expandBraces(text: string, budget: Budget): string[] {
  const done = new Set<string>();
  const pending = [text];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const word = next;
    const found = /\{([^{}]*)\}/.exec(word);
    if (!found) {
      done.add(word);
      continue;
    }
    const inside = found[1] as string;
    for (const choice of inside.includes("..") && /^-?\w+\.\.-?\w+(\.\.-?\d+)?$/.test(inside)
      ? [SOME_NAME]
      : inside.split(",").reverse()) {
      budget.spend(word.length + 16);
      pending.push(word.slice(0, found.index) + choice + word.slice(found.index + found[0].length));
    }
  }
  return [...done];
}

const isSplit = ({ type }: WordPart): boolean =>
  type === "SimpleExpansion" || type === "ParameterExpansion" || type === "CommandExpansion";

/** Adds the words that one written word expands to. Globs are kept as they are. */
export function expandWord(word: Word, shell: Surroundings, into: string[]): void {
  const { text } = word;
  // Most words need no expanding, and asking the parser for their parts costs more than these tests.
  const literal = PLAIN.test(text) ? text : QUOTED.test(text) ? text.slice(1, -1) : undefined;
  if (literal !== undefined || !word.parts) {
    into.push(literal ?? withHome(word, word.value, shell.state));
    return;
  }
  const { parameters, variables } = shell.state;
  if (parameters && /^"\$(@|\{@\})"$/.test(word.text)) {
    for (const text of parameters.slice(1)) into.push(text);
    return;
  }
  const fields: string[] = [];
  let field: string | undefined;
  for (const part of word.parts) {
    const text = partText(part, shell);
    shell.budget.spend(text.length);
    if (!isSplit(part)) {
      field = (field ?? "") + text;
      continue;
    }
    const pieces = variables.get("IFS") === DEFAULT_IFS || isGlob(text) ? text.split(/[ \t\n]+/) : [UNKNOWN];
    pieces.forEach((piece, index) => {
      if (index > 0 && field !== undefined) fields.push(field);
      field = (index > 0 ? undefined : field)?.concat(piece) ?? (piece || undefined);
    });
  }
  if (field !== undefined) fields.push(field);
  const hasBraces = word.parts.some(({ type }) => type === "BraceExpansion");
  for (const text of hasBraces ? fields.flatMap((text) => expandBraces(text, shell.budget)).filter(Boolean) : fields) {
    into.push(withHome(word, text, shell.state));
  }
}
