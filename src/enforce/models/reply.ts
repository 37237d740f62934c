import { LlmError } from "./error.ts";

const REASONING_START = /^<(think|thinking|reasoning|thought)>/i;
/** Some chat templates put the opening tag in the prompt, so that the reply has only the closing one. */
const LONE_REASONING_END = /<\/think>[ \t]*\n/;
const FENCE = /^[ \t]*(`{3,}|~{3,})([^`]*)$/;
const SHELL_LABELS = new Set(["", "bash", "sh", "shell", "zsh", "console"]);
const CODE_SPAN = /(?<!`)(`+)([^`\n]+)\1(?!`)/g;
/** Programs are rarely capitalised, and their lines rarely end as a sentence does. */
const SENTENCE_START = /^(?:I|[A-Z][a-z]+)(?:['’][a-z]+)?[ ,:!.]/;
const SENTENCE_SIGN = /[^\s.][.!?:]$|`/m;

/** Finds the one command in a model's reply, and refuses a reply that holds none, several or part of one. */
export function readCommand(reply: string): string {
  const text = withoutReasoning(reply.replaceAll("\r\n", "\n").trim());
  const candidates = new Set((fencedCommands(text) ?? unfencedCommands(text)).map(withoutPromptSign).filter(Boolean));
  const [command] = candidates;
  if (command === undefined) {
    throw new LlmError("bad-reply", `the model proposed no command${text && `: ${text.slice(0, 200)}`}`);
  }
  if (candidates.size > 1) throw new LlmError("bad-reply", `the model proposed ${candidates.size} commands, not one`);
  return command;
}

function withoutReasoning(reply: string): string {
  let text = reply;
  for (let start = REASONING_START.exec(text); start; start = REASONING_START.exec(text)) {
    const closing = `</${start[1]}>`;
    const end = text.indexOf(closing);
    if (end < 0) throw new LlmError("cut-off", "the model's reply was cut off while it was still reasoning");
    text = text.slice(end + closing.length).trim();
  }
  const end = text === reply && !text.startsWith("```") ? LONE_REASONING_END.exec(text) : null;
  return end ? text.slice(end.index + end[0].length).trim() : text;
}

/** The bodies of the shell fences, or nothing if the text has no fence of any kind. */
function fencedCommands(text: string): string[] | undefined {
  const blocks: { fence: string; label: string; lines: string[] }[] = [];
  let open: (typeof blocks)[number] | undefined;
  for (const line of text.split("\n")) {
    const [, fence = "", label = ""] = FENCE.exec(line) ?? [];
    if (open && fence.startsWith(open.fence) && !label.trim()) open = undefined;
    else if (open) open.lines.push(line);
    else if (fence) {
      open = { fence, label: label.trim().toLowerCase(), lines: [] };
      blocks.push(open);
    }
  }
  if (open) throw new LlmError("cut-off", "the model's reply was cut off inside a code fence");
  if (blocks.length === 0) return undefined;
  return blocks.filter(({ label }) => SHELL_LABELS.has(label)).map(({ lines }) => lines.join("\n"));
}

function unfencedCommands(text: string): string[] {
  const spans = [...text.matchAll(CODE_SPAN)];
  const isProse = SENTENCE_START.test(text) && SENTENCE_SIGN.test(text);
  if (!isProse && spans[0]?.[0] !== text) return [text];
  return spans.map(([, , code = ""]) => code);
}

function withoutPromptSign(command: string): string {
  return command.trim().replace(/^\$ +/, "");
}
