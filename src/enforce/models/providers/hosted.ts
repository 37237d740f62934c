import type { LanguageModelV3, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import { importPeer } from "../../../system/optional-peer.ts";
import type { Prompt } from "../composer.ts";
import { LlmError } from "../error.ts";
import type { Reply, Vendor } from "./types.ts";

/** Anthropic's API needs a limit, and this is one that all its models accept. */
const ANTHROPIC_MAX_TOKENS = 4096;

const advice: Vendor["advice"] = {
  unreachable: "check llm.base_url",
  missingModel: () => "check llm.model and llm.base_url",
};

export const openAiCompatible: Vendor = {
  title: "the OpenAI-compatible server",
  defaultBaseUrl: "https://api.openai.com",
  basePath: "/v1",
  keyVariable: "OPENAI_API_KEY",
  advice,
  async generate({ baseUrl, key, model }, fetch, prompt) {
    const { createOpenAICompatible } = await importClient(
      "@ai-sdk/openai-compatible",
      () => import("@ai-sdk/openai-compatible"),
    );
    return generate(createOpenAICompatible({ name: "openai", baseURL: baseUrl, apiKey: key, fetch })(model), prompt);
  },
};

export const anthropic: Vendor = {
  title: "Anthropic",
  defaultBaseUrl: "https://api.anthropic.com",
  basePath: "/v1",
  keyVariable: "ANTHROPIC_API_KEY",
  advice,
  async generate({ baseUrl, key = "", model }, fetch, prompt) {
    const { createAnthropic } = await importClient("@ai-sdk/anthropic", () => import("@ai-sdk/anthropic"));
    return generate(createAnthropic({ baseURL: baseUrl, apiKey: key, fetch })(model), prompt, ANTHROPIC_MAX_TOKENS);
  },
};

function importClient<Client>(name: string, load: () => Promise<Client>): Promise<Client> {
  return importPeer(name, "this provider", load).catch((error: Error) => {
    throw new LlmError("misconfigured", error.message);
  });
}

async function generate(model: LanguageModelV3, { system, user }: Prompt, maxOutputTokens?: number): Promise<Reply> {
  const prompt: LanguageModelV3CallOptions["prompt"] = [{ role: "user", content: [{ type: "text", text: user }] }];
  if (system) prompt.unshift({ role: "system", content: system });
  const { content, finishReason } = await model.doGenerate({ prompt, maxOutputTokens });
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  const { unified, raw = "no reason was given" } = finishReason;
  // What came before a filter stepped in is part of an answer. Only OpenAI's `refusal` field says why there is none.
  if (unified === "content-filter") return { text: raw === "stop" ? text : "", stoppedBy: "refusal" };
  // The client calls a paused turn stopped, though it is there to be continued.
  if (unified === "stop" && raw !== "pause_turn") return { text };
  return { text, stoppedBy: unified === "length" ? "length" : raw };
}
