import { delimiter } from "node:path";
import { maskSecrets } from "../../../runtime/ledger/mask/index.ts";
import type { Guard } from "../../enforce/config/guard.ts";
import { type CommandRequest, composePrompt } from "../../enforce/models/composer.ts";
import { createProvider } from "../../enforce/models/providers/index.ts";
import { readCommand } from "../../enforce/models/reply.ts";

/** How a model's command is dispatched. Its source makes it at least `confirm` under any policy. */
export const PROPOSED = { source: "ai", note: "proposed by a model" } as const;

/** Asks the configured model for a command to run in the guard's folder. It judges and runs nothing. */
export async function proposeCommand(
  request: CommandRequest,
  { config, cwd }: Pick<Guard, "config" | "cwd">,
  signal?: AbortSignal,
): Promise<string> {
  const { llm, limits } = config;
  const maxPayloadBytes = limits.max_llm_payload_bytes;
  const provider = createProvider({
    enabled: llm.enabled,
    provider: llm.provider,
    baseUrl: llm.base_url,
    model: llm.model,
    timeoutSecs: llm.timeout_secs,
    allowRemote: llm.allow_remote,
    maxPayloadBytes,
  });
  const prompt = composePrompt(
    // A mistyped line was meant for a program, not for a model.
    "notFound" in request ? { notFound: maskSecrets(request.notFound) } : request,
    { os: process.platform, arch: process.arch, cwd, path: process.env.PATH?.split(delimiter) ?? [] },
    { maxContextChars: llm.invocation.max_context_chars, maxPayloadBytes },
  );
  return readCommand(await provider.complete(prompt, signal));
}
