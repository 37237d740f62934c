import { LlmError } from "./error.ts";

export interface Prompt {
  readonly system: string;
  readonly user: string;
}

/** A wish in plain words, or a line whose program was not found. */
export type CommandRequest = { readonly wish: string } | { readonly notFound: string };

/** All that a model is told about the machine. */
export interface Machine {
  readonly os: string;
  readonly arch: string;
  readonly cwd: string;
  /** The folders in PATH, in order. */
  readonly path: readonly string[];
}

export interface PromptLimits {
  readonly maxContextChars: number;
  readonly maxPayloadBytes: number;
}

const INSTRUCTION = "Reply with one Bash command line in a code fence, and nothing else.";
const MAX_PATH_FOLDERS = 8;
/** Room for what a client puts around the text: roles, the model's name, options. */
const ENVELOPE_BYTES = 256;

/** Gives up PATH's folders, last first, until the prompt fits. The request itself is never cut. */
export function composePrompt(request: CommandRequest, machine: Machine, limits: PromptLimits): Prompt {
  const user =
    "wish" in request ? request.wish : `Correct this line, whose command was not found:\n${request.notFound}`;
  const folders = [...new Set(machine.path)].filter(Boolean).slice(0, MAX_PATH_FOLDERS);
  for (;;) {
    const prompt = { system: describeMachine({ ...machine, path: folders }), user };
    const excess = describeExcess(prompt, limits);
    if (excess === undefined) return prompt;
    if (folders.pop() === undefined) throw new LlmError("too-large", `the request is too long: ${excess}`);
  }
}

// Names of folders are quoted, so that one cannot pass for a line of instructions.
function describeMachine({ os, arch, cwd, path }: Machine): string {
  const lines = [INSTRUCTION, `OS: ${os}`, `Architecture: ${arch}`, `Working directory: ${JSON.stringify(cwd)}`];
  if (path.length > 0) lines.push(`PATH starts with: ${JSON.stringify(path)}`);
  return lines.join("\n");
}

function describeExcess(prompt: Prompt, { maxContextChars, maxPayloadBytes }: PromptLimits): string | undefined {
  const chars = prompt.system.length + prompt.user.length;
  if (chars > maxContextChars) return `the prompt has ${chars} characters, and max_context_chars is ${maxContextChars}`;
  const bytes = Buffer.byteLength(JSON.stringify(prompt)) + ENVELOPE_BYTES;
  if (bytes > maxPayloadBytes) return `it needs ${bytes} bytes, and max_llm_payload_bytes is ${maxPayloadBytes}`;
  return undefined;
}
