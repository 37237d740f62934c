import type { Decision } from "../../../runtime/command/types.ts";
import { escapeControls, escapeInvisible } from "../../../runtime/values/show.ts";
import { explain } from "../../enforce/explain.ts";
import { printError } from "../../system/output.ts";

/** A command for a person to approve. No two commands are shown alike. */
export function showCommand(command: string): string {
  if (escapeInvisible(command) === command) return `  ${command}\n`;
  const note =
    "It holds control or invisible characters, shown as escapes: \\n starts a new line, \\\\ is a backslash.";
  return `  ${escapeInvisible(command.replaceAll("\\", "\\\\"))}\n${note}\n`;
}

/** A decision with its reasons, and then the whole of the command, which the reasons may only quote. */
export function showDecision(command: string, decision: Decision): string {
  const reasons = decision.reasons.filter(({ rule }) => rule !== "source");
  const heading = reasons.length < decision.reasons.length ? "A model wrote this command:" : "The command:";
  return `${explain(command, { ...decision, reasons })}\n${heading}\n${showCommand(command)}`;
}

export const tell = (message: string): void => printError(escapeControls(message));
