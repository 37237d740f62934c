import { isObject, type Json } from "../../json.ts";
import { hideInCommand } from "./command.ts";
import { hideFrom, MASK, Sheet } from "./sheet.ts";
import { Script } from "./shell.ts";
import { isSecretField, partsOf } from "./signs.ts";
import { hideInText, maskText } from "./text.ts";

/** So many of a command's secrets are looked for in the rest of its record, if they are this long. */
const QUOTED_SECRETS = { count: 32, length: 4 };

/** Replaces with `***` what could be a credential in a command line, or in a message that may quote one. */
export function maskSecrets(text: string): string {
  const sheet = new Sheet(text);
  hideInLine(sheet);
  return sheet.masked();
}

/** The lines of a private key, or one word with its quotes. */
const CREDENTIAL = /^(?:\s+[\w+/=]{32,})+(?:\s+[\w+/=]+\s*$)?|^(["']?)(?:(?!\$\()[^\s;&|<>()`"'])+\1/;

/**
 * For what a person is asked to approve, where a mask must not cover what would run or be written.
 * A command's input is shown, and no mask takes more than a credential could.
 */
export function maskForReview(text: string, isLine: boolean): string {
  const sheet = new Sheet(text);
  if (isLine) hideInLine(sheet, hideInText);
  else hideInText(sheet);
  return sheet.masked(CREDENTIAL);
}

function hideInLine(sheet: Sheet, hideInput?: typeof hideInText): void {
  try {
    new Script(sheet, hideInput).mask();
  } catch {
    // Nested too deep to read.
    hideFrom(sheet);
  }
}

function sheetsOf(argv: readonly string[]): Sheet[] {
  const sheets = argv.map((word) => new Sheet(word));
  hideInCommand(sheets, { handlesSecrets: false, script: (word) => hideInLine(word as Sheet) });
  return sheets;
}

const maskArgv = (argv: readonly string[]): string[] => sheetsOf(argv).map((sheet) => sheet.masked());

/** Masks a message as a command and as prose, since it may be either, and wherever it repeats one of `known`. */
function maskMessage(message: string, known: readonly string[]): string {
  const sheet = new Sheet(message);
  hideInLine(sheet);
  hideInText(sheet);
  for (const secret of known) {
    for (let at = message.indexOf(secret); at >= 0; at = message.indexOf(secret, at + secret.length)) {
      const isPartOfWord = /\w/.test(message.charAt(at - 1) + message.charAt(at + secret.length));
      if (!isPartOfWord) sheet.hide(at, at + secret.length);
    }
  }
  return sheet.masked();
}

/** Masks every string, and the whole of each value that is anywhere under a name such as `password`. */
export function maskJson(json: Json, known: readonly string[] = []): Json {
  const mask = (value: Json, name: string, isSecret: boolean): Json => {
    if (typeof value === "number" && isSecret) return MASK;
    if (typeof value === "string") {
      if (isSecret) return MASK;
      if (/^(?:ids?|hash)$/.test(partsOf(name).at(-1) ?? "")) return maskText(value);
      return /^(?:command|cmd|script)$/.test(name) ? maskSecrets(value) : maskMessage(value, known);
    }
    if (Array.isArray(value)) {
      const isArgv =
        !isSecret &&
        value.every((item) => typeof item === "string") &&
        (/^(?:argv|args|command|cmd)$/.test(name) || value.some((item) => item.startsWith("-")));
      return isArgv ? maskArgv(value) : value.map((item) => mask(item, name, isSecret));
    }
    if (!isObject(value)) return value;
    const label = value.name ?? value.key;
    const isNamedSecret = typeof label === "string" && isSecretField(label);
    return Object.fromEntries(
      Object.entries(value as Record<string, Json>).map(([key, item]) => [
        maskText(key),
        mask(item, key, isSecret || isSecretField(key) || (isNamedSecret && key === "value")),
      ]),
    );
  };
  return mask(json, "", false);
}

interface Maskable {
  readonly argv: string[];
  readonly note: string | undefined;
  readonly data?: Json | undefined;
}

/** Masks a command and what is said of it. A reason may quote a word that only the whole command shows to be secret. */
export function maskRecord({ argv, note, data }: Maskable): Maskable {
  const sheets = sheetsOf(argv);
  const known = sheets
    .flatMap((sheet) => sheet.secrets())
    .map((secret) => secret.replace(/^["']|["']$/g, ""))
    .filter(({ length }) => length >= QUOTED_SECRETS.length)
    .slice(0, QUOTED_SECRETS.count);
  return {
    argv: sheets.map((sheet) => sheet.masked()),
    note: note && maskMessage(note, known),
    data: data && maskJson(data, known),
  };
}
