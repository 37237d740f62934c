const HEADINGS = {
  deny: "[SYSTEM FEEDBACK] Your proposal was REJECTED. Fix these errors:",
  confirm: "[SYSTEM FEEDBACK] Your proposal needs human APPROVAL before it can go ahead:",
} as const;

/** The text that goes back to the model. */
export function feedback(decision: "allow" | keyof typeof HEADINGS, errors: readonly string[]): string {
  if (decision === "allow") return "";
  let text: string = decision === "deny" ? HEADINGS.deny : HEADINGS.confirm;
  for (let index = 0; index < errors.length; index++) text += `\n  ${index + 1}. ${errors[index]}`;
  return text;
}
