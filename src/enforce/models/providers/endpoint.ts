import { LlmError } from "../error.ts";
import { anthropic, openAiCompatible } from "./hosted.ts";
import { ollama } from "./ollama.ts";
import type { Endpoint, ProviderSettings, Vendor } from "./types.ts";

const VENDORS: ReadonlyMap<string, Vendor> = new Map([
  ["ollama", ollama],
  ["openai", openAiCompatible],
  ["anthropic", anthropic],
]);

/** Matched against `URL.hostname`, which has one spelling for each IP address. */
const LOOPBACK = /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

/** Fills in the defaults, and refuses what the settings do not permit. It makes no request. */
export function resolveEndpoint(settings: ProviderSettings, env: NodeJS.ProcessEnv): Endpoint {
  const { provider = "ollama", model, timeoutSecs = 60, allowRemote = false, maxPayloadBytes = 256_000 } = settings;
  if (!settings.enabled) {
    throw new LlmError(
      "disabled",
      "no model is turned on: set `enabled = true` and `model` under [llm] in the configuration",
    );
  }
  const vendor = VENDORS.get(provider);
  if (!vendor) {
    throw new LlmError("misconfigured", `llm.provider is "${provider}"; use one of ${[...VENDORS.keys()].join(", ")}`);
  }
  if (!model) throw new LlmError("misconfigured", "llm.model is not set: name the model to use");
  const url = parseBaseUrl(settings.baseUrl ?? vendor.defaultBaseUrl);
  if (!allowRemote && !LOOPBACK.test(url.hostname)) {
    throw new LlmError(
      "remote-not-allowed",
      `${url.origin} is not a loopback address; set llm.allow_remote = true to send prompts there`,
    );
  }
  const baseUrl = url.origin + (url.pathname.replace(/\/+$/, "") || vendor.basePath);
  const key = env[vendor.keyVariable]?.trim() || undefined;
  return { vendor, baseUrl, model, key, timeoutSecs, allowRemote, maxPayloadBytes };
}

// The messages do not quote the address, which may hold a credential.
function parseBaseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new LlmError("misconfigured", "llm.base_url must be an address that starts with http:// or https://");
  }
  if (url.username || url.password || url.search) {
    throw new LlmError(
      "misconfigured",
      "llm.base_url cannot hold a password or a query: keys come from the environment",
    );
  }
  return url;
}
