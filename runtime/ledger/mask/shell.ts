// Masks a command line by its parse: each command's words, and all literal input to a program or a file.
import type {
  Command,
  CommandExpansionPart,
  CommandNode,
  HereDocBody,
  ProcessSubstitutionPart,
  Redirection,
  SyntaxNode,
  Word,
  WordPart,
} from "unbash";
import unbash from "../../command/shell/unbash.lazy.ts";
import { hideInCommand, hideRandom, hideSetting, hideTokenInUrl, isPlace, type Line, programOf } from "./command.ts";
import { PRINTERS, SHELLS } from "./programs.ts";
import { EXPANSION, hideFrom, Sheet, type Text } from "./sheet.ts";
import { signOf } from "./signs.ts";
import { hideInText } from "./text.ts";

/** Each script or substitution within a script is read again. Past this depth it is hidden whole. */
const MAX_DEPTH = 8;

/** Who reads what a command prints: a person, a shell, or any other program or file. */
type Reader = "person" | "shell" | "program";

type Written = Pick<Word | HereDocBody, "pos" | "end" | "text" | "parts">;

/** What a word means once its quotes and escapes are read. */
function unquoted(source: Text, word: Written, isLiteral = false): Text {
  if (isLiteral || !/["'\\$`(]/.test(word.text)) {
    return { value: word.text, hide: (start, end) => source.hide(word.pos + start, word.pos + end) };
  }
  let value = "";
  /** Where each character of the value is written. */
  const places: [start: number, end: number][] = [];
  /** Each pair of quotes, by its first character, to be hidden along with all that is in it. */
  const quotes = new Map<number, { readonly last: number; readonly part: WordPart }>();
  const add = (start: number, end: number, escaped?: RegExp): void => {
    for (let at = start; at < end; at++) {
      const isEscape = source.value[at] === "\\" && at + 1 < end && escaped?.test(source.value.charAt(at + 1));
      if (isEscape) at++;
      if (isEscape && source.value[at] === "\n") continue;
      value += source.value[at];
      places.push([isEscape ? at - 1 : at, at + 1]);
    }
  };
  const addPart = (part: WordPart, escaped: RegExp): void => {
    const first = value.length;
    if (part.type === "SingleQuoted" || part.type === "AnsiCQuoted") {
      add(part.pos + part.text.indexOf("'") + 1, part.end - (part.text.length > 1 && part.text.endsWith("'") ? 1 : 0));
    } else if (part.type === "DoubleQuoted" || part.type === "LocaleString") {
      for (const child of part.parts) addPart(child, /[$`"\\\n]/);
      if (part.parts.some(({ type }) => type !== "Literal")) return;
    } else if (/Expansion$|Substitution$/.test(part.type) && part.type !== "BraceExpansion") {
      value += EXPANSION;
      places.push([part.pos, part.pos]);
    } else add(part.pos, part.end, escaped);
    if (/Quoted$/.test(part.type)) quotes.set(first, { last: value.length, part });
  };
  if (word.parts) for (const part of word.parts) addPart(part, /./s);
  else add(word.pos, word.end, /./s);
  return {
    value,
    hide(start, end) {
      for (let at = start; at < end; at++) {
        const quoted = quotes.get(at);
        const isWhole = quoted !== undefined && quoted.last <= end;
        if (isWhole) source.hide(quoted.part.pos, quoted.part.end);
        if (value[at] !== EXPANSION) source.hide(...(places[at] as [number, number]));
      }
    },
  };
}

/** A shell with no script of its own runs its input. */
function runsItsInput(words: readonly Text[]): boolean {
  const operands = words.filter(({ value }) => !value.startsWith("-")).map(({ value }) => value);
  if (words.some(({ value }) => /^-[a-zA-Z]*[cS]/.test(value))) return false;
  const program = programOf(words);
  return program === "ssh" ? operands.length === 2 : SHELLS.has(program) && operands.at(-1)?.endsWith(program) === true;
}

const writesToFile = (redirect: Redirection): boolean =>
  redirect.type === "Redirect" &&
  redirect.operator.includes(">") &&
  (redirect.descriptor?.type !== "FileDescriptor" || redirect.descriptor.value === 1) &&
  !/^(?:2|\/dev\/(?:null|stderr|tty))$/.test(redirect.target?.value ?? "");

/** The words that a node gives to a variable, or compares with one. */
function namedValuesOf(node: SyntaxNode): [name: string, value: Word][] {
  switch (node.type) {
    case "Assignment":
      return (node.value.type === "Word" ? [node.value] : node.value.elements).map((word) => [node.name, word]);
    case "For":
      return (node.wordlist ?? []).map((word) => [node.name.value, word]);
    case "ParameterExpansion":
      return node.operation?.type === "Default" ? [[node.parameter, node.operation.operand]] : [];
    case "Command": {
      const [left, operator, right] = /^(?:\[|test)$/.test(node.name?.value ?? "") ? node.args : [];
      return left && operator?.text.endsWith("=") && right?.type === "Word" ? [[left.text, right]] : [];
    }
    case "TestBinary":
      return [[node.left.text, node.right]];
    default:
      return [];
  }
}

export class Script implements Line {
  handlesSecrets = false;
  readonly #source: Text;
  /** Masks literal input to a program or a file. */
  readonly #hideInput: (text: Text) => void;
  #depth: number;
  #printsToFile = false;
  /** Values that a variable may carry to a command further on. */
  readonly #carried: Text[] = [];
  /** The source, to be blanked wherever a word was read. */
  #unread: string[] | undefined;

  constructor(source: Text, hideInput: (text: Text) => void = hideFrom, depth = 0) {
    this.#hideInput = hideInput;
    this.#source = source;
    this.#depth = depth;
  }

  script(text: Text): void {
    if (this.#depth >= MAX_DEPTH) {
      hideFrom(text);
      return;
    }
    const inner = new Script(text, this.#hideInput, this.#depth + 1);
    inner.mask();
    this.handlesSecrets ||= inner.handlesSecrets;
  }

  mask(): void {
    const { value } = this.#source;
    const parsed = unbash().parse(value);
    if (value.includes("#")) this.#unread = value.split("");
    this.#visit(parsed, "person");
    if (this.handlesSecrets) for (const text of this.#carried) if (!isPlace(text.value)) hideFrom(text);
    // Comments, or everything if the parse is in doubt.
    const rest = parsed.errors?.length ? value : this.#unread?.join("");
    if (rest !== undefined) this.#hideInProse({ value: rest, hide: (start, end) => this.#source.hide(start, end) });
  }

  #hideInProse(text: Text): void {
    hideInText(text);
    hideRandom(text, true);
  }

  #read(word: Written, isLiteral?: boolean): Text {
    this.#unread?.fill("\n", word.pos, word.end);
    return unquoted(this.#source, word, isLiteral);
  }

  #visit(node: SyntaxNode, reader: Reader): void {
    if (node.type === "Command") this.#command(node, reader);
    else if (node.type === "Pipeline") this.#pipeline(node.commands, reader);
    else if (node.type === "CommandExpansion" || node.type === "ProcessSubstitution") this.#substitution(node);
    // What a function prints goes wherever its caller sends it.
    else if (node.type === "Function") this.#visit(node.body, "program");
    else if (node.type === "Redirected") {
      this.#visit(node.command, node.redirects.some(writesToFile) ? "program" : reader);
      this.#redirects(node.redirects, "program");
    } else {
      unbash().forEachChild(node, (child) => this.#visit(child, reader));
    }
    for (const [name, word] of namedValuesOf(node)) this.#assign(name, word);
  }

  #pipeline(commands: readonly CommandNode[], reader: Reader): void {
    for (const [at, command] of commands.entries()) {
      const next = commands[at + 1];
      const isShell = next?.type === "Command" && runsItsInput(this.#wordsOf(next));
      this.#visit(command, isShell ? "shell" : next ? "program" : reader);
    }
  }

  #substitution(part: CommandExpansionPart | ProcessSubstitutionPart): void {
    const hideAll = (): void => this.#source.hide(part.pos + 1, part.end - 1);
    const script = this.#depth < MAX_DEPTH ? part.script : undefined;
    this.#depth++;
    if (!script) hideAll();
    else if (script.source === undefined) this.#visit(script, "program");
    else {
      // Within backquotes that have escapes, positions are not those of the source.
      const decoded = new Sheet(script.source);
      this.script(decoded);
      if (decoded.secrets().length > 0) hideAll();
    }
    this.#depth--;
  }

  #assign(name: string, word: Word): void {
    const text = this.#read(word);
    const label = `${name.replace(/\W/g, "").slice(-100)}=`;
    hideSetting({ value: label + text.value, hide: () => hideFrom(text) });
    this.handlesSecrets ||= signOf(name) === "secret" && text.value.includes(EXPANSION);
    this.#hideInProse(text);
    hideTokenInUrl(text);
    if (/\s/.test(text.value)) this.script(text);
    this.#carried.push(text);
  }

  #wordsOf({ name, args }: Command): Text[] {
    return [name, ...args].flatMap((word) => (word?.type === "Word" ? [this.#read(word)] : []));
  }

  #command(command: Command, reader: Reader): void {
    const words = this.#wordsOf(command);
    const program = programOf(words);
    hideInCommand(words, this);
    const isRedirected = command.redirects.some(writesToFile);
    this.#printsToFile ||= isRedirected && program === "exec";
    const setsVariable = program === "printf" && words[1]?.value === "-v";
    const output = isRedirected || setsVariable || this.#printsToFile ? "program" : reader;
    if (PRINTERS.has(program) && output !== "person") {
      const printed = words.slice(words.findIndex(({ value }) => value.endsWith(program)) + 1);
      for (const text of printed) if (!/^(?:-[neEv]+|(?:%s|\\n)+)$/.test(text.value)) this.#feed(text, output);
    }
    this.#redirects(
      command.redirects,
      runsItsInput(words) || (program === "cat" && output === "shell") ? "shell" : "program",
    );
    const takesMessages =
      program === "git" || (program === "gh" && /^(?:pr|issue|release)$/.test(words[1]?.value ?? ""));
    for (const word of [...command.prefix, command.name, ...command.args]) {
      const message = takesMessages && word?.type === "Word" && this.#messageIn(word);
      if (message) this.#hideInProse(message);
      else if (word?.type === "Word" || word?.type === "Assignment") this.#visit(word, "person");
    }
  }

  /** `"$(cat <<'EOF' … EOF)"` is how a commit's message of several lines is written. It is an argument like any other. */
  #messageIn({ text, pos }: Word): Text | undefined {
    const [, opening, delimiter, body] = /^("\$\(cat <<'(\w+)'\n)(.*)\n\2\s*\)"$/s.exec(text) ?? [];
    if (opening === undefined || body === undefined || body.split("\n").includes(String(delimiter))) return undefined;
    const start = pos + opening.length;
    return this.#read({ text: body, pos: start, end: start + body.length, parts: undefined }, true);
  }

  #redirects(redirects: readonly Redirection[], reader: Reader): void {
    for (const redirect of redirects) {
      if (redirect.type === "HereDoc") {
        const text = this.#read(redirect.body, redirect.delimiter?.quoted);
        this.#feed({ ...text, value: text.value.replace(/\n$/, "") }, reader);
      } else if (redirect.target && redirect.type === "HereString") this.#feed(this.#read(redirect.target), reader);
      else if (redirect.target) this.#hideInProse(this.#read(redirect.target));
      this.#visit(redirect, "person");
    }
  }

  /** Input is kept only if it is a script, since that is what was run. */
  #feed(text: Text, reader: Reader): void {
    if (reader === "shell") this.script(text);
    else this.#hideInput(text);
  }
}
