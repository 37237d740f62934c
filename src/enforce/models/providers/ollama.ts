import { LlmError } from "../error.ts";
import { missingModel } from "./transport.ts";
import type { Endpoint, Vendor } from "./types.ts";

async function connect({ baseUrl, key }: Endpoint, fetch: typeof globalThis.fetch) {
  const { Ollama } = await import("ollama/browser");
  return new Ollama({ host: baseUrl, fetch, headers: key ? { authorization: `Bearer ${key}` } : {} });
}

const withTag = (model: string): string => (/:[^/]*$/.test(model) ? model : `${model}:latest`).toLowerCase();

export const ollama: Vendor = {
  title: "Ollama",
  defaultBaseUrl: "http://127.0.0.1:11434",
  basePath: "",
  keyVariable: "OLLAMA_API_KEY",
  advice: {
    unreachable: "start it with `ollama serve`",
    missingModel: (model) => `get it with \`ollama pull ${model}\``,
  },

  async probe(endpoint, fetch) {
    const { models } = await (await connect(endpoint, fetch)).list();
    const found = models.find(({ name }) => withTag(name) === withTag(endpoint.model));
    if (!found) throw missingModel(endpoint);
    // A local daemon passes the prompts for a cloud model on to another machine.
    if ("remote_host" in found && found.remote_host && !endpoint.allowRemote) {
      throw new LlmError(
        "remote-not-allowed",
        `Ollama runs "${endpoint.model}" at ${found.remote_host}; set llm.allow_remote = true to send prompts there`,
      );
    }
  },

  async generate(endpoint, fetch, { system, user }) {
    const messages = [...(system ? [{ role: "system", content: system }] : []), { role: "user", content: user }];
    const client = await connect(endpoint, fetch);
    const { message, done, done_reason: reason = "stop" } = await client.chat({ model: endpoint.model, messages });
    if (typeof message?.content !== "string") throw new Error("it holds no message");
    return { text: message.content, stoppedBy: !done ? "unfinished" : reason === "stop" ? undefined : reason };
  },
};
