import { LlmError } from "../error.ts";
import { resolveEndpoint } from "./endpoint.ts";
import { detail, guardedFetch } from "./transport.ts";
import type { Provider, ProviderSettings } from "./types.ts";

export interface ProviderHost {
  /** Where keys are read from. */
  readonly env?: NodeJS.ProcessEnv;
  readonly fetch?: typeof fetch;
}

/** Throws an `LlmError` at once, before any request, if the settings are incomplete or do not permit the address. */
export function createProvider(settings: ProviderSettings, host: ProviderHost = {}): Provider {
  const endpoint = resolveEndpoint(settings, host.env ?? process.env);
  const { vendor, baseUrl, timeoutSecs } = endpoint;

  async function exchange<T>(signal: AbortSignal | undefined, talk: (send: typeof fetch) => Promise<T>): Promise<T> {
    const deadline = AbortSignal.timeout(Math.ceil(timeoutSecs * 1000));
    try {
      return await talk(
        guardedFetch(endpoint, host.fetch ?? fetch, signal ? AbortSignal.any([signal, deadline]) : deadline),
      );
    } catch (error) {
      signal?.throwIfAborted();
      const server = `${vendor.title} at ${baseUrl}`;
      if (deadline.aborted) {
        throw new LlmError("timeout", `${server} timed out after ${timeoutSecs} s; llm.timeout_secs sets the limit`);
      }
      if (error instanceof LlmError) throw error;
      // A client's own message quotes scraps of the reply, in which a key could not be recognised and masked.
      throw new LlmError("bad-reply", `cannot read the reply of ${server}; check llm.provider and llm.base_url`);
    }
  }

  return {
    health: (signal) => exchange(signal, async (send) => vendor.probe?.(endpoint, send)),

    async complete(prompt, signal) {
      const { text, stoppedBy } = await exchange(signal, async (send) => {
        await vendor.probe?.(endpoint, send);
        return vendor.generate(endpoint, send, typeof prompt === "string" ? { system: "", user: prompt } : prompt);
      });
      if (stoppedBy === undefined) return text;
      if (stoppedBy === "refusal") {
        const said = detail(text, endpoint);
        throw new LlmError("refused", `the model, or its provider's filter, refused to answer${said && `: ${said}`}`);
      }
      const where = stoppedBy === "length" ? "at the token limit" : `(${detail(stoppedBy, endpoint)})`;
      throw new LlmError("cut-off", `the model's reply was cut off ${where}, so none of it is used`);
    },
  };
}
