// The records that Claude Code keeps under ~/.claude/projects, one a line.
import { isObject } from "../../../runtime/json.ts";
import { blocksOf, callOf, endingOf, type Fields, type Steps, textsOf } from "./messages.ts";

const IDS = ["sessionId", "uuid", "leafUuid", "messageId"];

export const isClaudeRecord = (record: Fields): boolean =>
  typeof record.type === "string" && IDS.some((name) => name in record);

/** Claude Code also writes in the user's role: reminders, a command's output, an agent's report. */
const NOT_TYPED = /^\s*(?:<(?:[a-z]+[-_])+[a-z]+[ >]|\[Request interrupted|Caveat: )/;
const SLASH_COMMAND = /^\s*<command-(?:name|message)>.*?<command-args>(.*)<\/command-args>/s;

const NEVER_RAN = /^(?:The user doesn't want to|Permission (?:to use|for this)|PreToolUse:|<tool_use_error>Sibling)/;

/** Only what the user typed counts as their words, because those vouch for values. */
function typed({ isMeta, isSidechain, isCompactSummary }: Fields, message: Fields): string {
  if (isMeta || isSidechain || isCompactSummary) return "";
  return textsOf(message)
    .flatMap((text) => (NOT_TYPED.test(text) ? (SLASH_COMMAND.exec(text)?.[1] ?? []) : text))
    .join("\n");
}

export function addClaudeRecord(steps: Steps, record: Fields, message: Fields): void {
  const at = Date.parse(String(record.timestamp)) || undefined;
  const cwd = typeof record.cwd === "string" ? record.cwd : undefined;
  for (const block of blocksOf(message)) {
    if (block.type === "tool_use") {
      steps.forget(block.id);
      steps.start(block.id, { ...callOf(block), at, cwd });
    } else if (block.type === "tool_result") {
      const ending = endingOf(block);
      // The hook is given this form of the result, and not the text that the model reads.
      const result = isObject(record.toolUseResult) ? record.toolUseResult : ending.result;
      const refused = NEVER_RAN.test(String(ending.error));
      steps.end(block.tool_use_id, "error" in ending ? { ...ending, refused } : { result });
    }
  }
  const user = record.type === "user" && typed(record, message);
  if (user) steps.add({ user, at, cwd });
}
