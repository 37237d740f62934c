import { escapeControls } from "../../../runtime/values/index.ts";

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

export function tell(message: string): void {
  process.stderr.write(`shield: ${escapeControls(message)}\n`);
}
