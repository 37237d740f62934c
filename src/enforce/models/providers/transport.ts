import { LlmError } from "../error.ts";
import type { Endpoint } from "./types.ts";

const MAX_DETAIL_CHARS = 300;

/** The `fetch` that every client is given, so that limits and failures read the same for all of them. */
export function guardedFetch(endpoint: Endpoint, send: typeof fetch, signal: AbortSignal): typeof fetch {
  const { vendor, baseUrl, maxPayloadBytes } = endpoint;
  return async (url, request) => {
    const bytes = Buffer.byteLength(String(request?.body ?? ""));
    if (bytes > maxPayloadBytes) {
      throw new LlmError(
        "too-large",
        `the request has ${bytes} bytes, and max_llm_payload_bytes is ${maxPayloadBytes}`,
      );
    }
    // A redirect could carry the prompt and the key to an address that was never allowed.
    const response = await send(url, { ...request, redirect: "manual", signal }).catch((error: Error) => {
      const why = (error.cause as NodeJS.ErrnoException | undefined)?.code ?? detail(error.message, endpoint);
      throw new LlmError(
        "unreachable",
        `cannot reach ${vendor.title} at ${baseUrl} (${why}); ${vendor.advice.unreachable}`,
      );
    });
    if (response.ok) return response;
    throw await httpFailure(response, endpoint);
  };
}

export function missingModel({ vendor, baseUrl, model }: Endpoint): LlmError {
  return new LlmError(
    "model-missing",
    `${vendor.title} at ${baseUrl} has no model "${model}"; ${vendor.advice.missingModel(model)}`,
  );
}

/** Another program's words, made fit for a message: servers and clients both like to quote the key. */
export function detail(text: string, { key }: Endpoint): string {
  return (key ? text.replaceAll(key, "***") : text).trim().slice(0, MAX_DETAIL_CHARS);
}

async function httpFailure(response: Response, endpoint: Endpoint): Promise<LlmError> {
  const { vendor, baseUrl, key } = endpoint;
  const { status } = response;
  const said = detail(errorMessage(await response.text()), endpoint);
  const answered = `${vendor.title} at ${baseUrl} answered HTTP ${status}`;
  if (status === 401) {
    return new LlmError(
      "unauthorized",
      `${answered}: ${vendor.keyVariable} ${key ? "was not accepted" : "is not set"}`,
    );
  }
  // A good key gets this too: from a country that is not served, or for a model that its project may not use.
  if (status === 403) return new LlmError("forbidden", `${answered}, so access is not allowed${said && `: ${said}`}`);
  if (status === 404 && /model/i.test(said)) return missingModel(endpoint);
  if (status === 429) {
    const seconds = Number(response.headers.get("retry-after"));
    const when = seconds > 0 ? `in ${seconds} s` : "later";
    return new LlmError("rate-limited", `${answered}, a rate limit${said && ` (${said})`}; try again ${when}`);
  }
  if (status < 400)
    return new LlmError("misconfigured", `${answered}, and redirects are not followed; check llm.base_url`);
  if (status === 404) return new LlmError("misconfigured", `${answered}; check llm.base_url and llm.provider`);
  return new LlmError("server-error", `${answered}${said && `: ${said}`}`);
}

/** Ollama sends `{ error: text }`, and the others `{ error: { message: text } }`. */
function errorMessage(body: string): string {
  try {
    const { error } = JSON.parse(body);
    return String(error.message ?? error);
  } catch {
    return body;
  }
}
