import type { Decision } from "../../../runtime/command/types.ts";
import { escapeControls } from "../../../runtime/values/index.ts";
import { explain } from "../../enforce/explain.ts";
import { printError } from "../../system/output.ts";

/** Characters that take no room, or that look like the space between two words and are not. */
const DECEPTIVE = /(?! )[\p{Default_Ignorable_Code_Point}\p{Zs}]/gu;

/** Text on one line, with every character that a terminal would hide or act on written as an escape. */
export const visible = (text: string): string =>
  escapeControls(text).replace(DECEPTIVE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

/** A command for a person to approve. No two commands are shown alike. */
export function showCommand(command: string): string {
  if (visible(command) === command) return `  ${command}\n`;
  const note =
    "It holds control or invisible characters, shown as escapes: \\n starts a new line, \\\\ is a backslash.";
  return `  ${visible(command.replaceAll("\\", "\\\\"))}\n${note}\n`;
}

/** A decision with its reasons, and then the whole of the command, which the reasons may only quote. */
export function showDecision(command: string, decision: Decision): string {
  const reasons = decision.reasons.filter(({ rule }) => rule !== "source");
  const heading = reasons.length < decision.reasons.length ? "A model wrote this command:" : "The command:";
  return `${explain(command, { ...decision, reasons })}\n${heading}\n${showCommand(command)}`;
}

export const tell = (message: string): void => printError(escapeControls(message));
