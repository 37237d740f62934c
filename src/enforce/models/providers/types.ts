import type { Prompt } from "../composer.ts";

export interface Provider {
  /** Resolves if the server is up and has the model, as far as it can say without running one. */
  health(signal?: AbortSignal): Promise<void>;
  /** The model's whole reply. Like `health`, it rejects with an `LlmError`, or with the signal's reason. */
  complete(prompt: string | Prompt, signal?: AbortSignal): Promise<string>;
}

export interface ProviderSettings {
  readonly enabled: boolean;
  readonly provider?: string;
  readonly baseUrl?: string;
  readonly model?: string;
  readonly timeoutSecs?: number;
  readonly allowRemote?: boolean;
  readonly maxPayloadBytes?: number;
}

/** Settings that have been checked and filled in. */
export interface Endpoint {
  readonly vendor: Vendor;
  readonly baseUrl: string;
  readonly model: string;
  readonly key: string | undefined;
  readonly timeoutSecs: number;
  readonly allowRemote: boolean;
  readonly maxPayloadBytes: number;
}

export interface Reply {
  readonly text: string;
  /** Why the model stopped, if not because it had finished: `length`, `refusal`, or the server's own word. */
  readonly stoppedBy?: string;
}

/** What differs between one kind of server and another. Every request goes through the `fetch` that it is given. */
export interface Vendor {
  readonly title: string;
  readonly defaultBaseUrl: string;
  /** Added to an address that has no path. */
  readonly basePath: string;
  readonly keyVariable: string;
  readonly advice: { readonly unreachable: string; missingModel(model: string): string };
  probe?(endpoint: Endpoint, fetch: typeof globalThis.fetch): Promise<void>;
  generate(endpoint: Endpoint, fetch: typeof globalThis.fetch, prompt: Prompt): Promise<Reply>;
}
