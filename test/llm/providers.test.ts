import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { createProvider, type ProviderSettings } from "../../src/enforce/llm.ts";
import { type Answer, MODEL, type Received, serve, vendorReply } from "./model-server.ts";

const KEY = "sk-test-0123456789abcdef";
const env = { OLLAMA_API_KEY: KEY, OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY };

async function setUp(
  settings: Partial<ProviderSettings>,
  answer = (seen: Received): Answer | undefined => vendorReply(seen, "ls"),
) {
  const server = await serve(answer);
  const create = () =>
    createProvider({ enabled: true, model: MODEL, baseUrl: server.url, ...settings }, { env, fetch: server.fetch });
  return { server, create };
}

describe.each(["ollama", "openai", "anthropic"])("%s", (provider) => {
  async function failure(answer: Answer | undefined, settings: Partial<ProviderSettings> = {}): Promise<Error> {
    const { create } = await setUp({ provider, ...settings }, (seen) =>
      seen.path === "/api/tags" ? vendorReply(seen, "") : answer,
    );
    return create()
      .complete("hello")
      .then(
        (text) => expect.unreachable(text),
        (error) => error,
      );
  }

  test("sends the prompt and the key, and gives the reply's text", async () => {
    const { server, create } = await setUp({ provider });
    expect(await create().complete({ system: "be brief", user: "list files" })).toBe("ls");
    const { body, headers } = server.received.at(-1) as Received;
    expect(JSON.parse(body).model).toBe(MODEL);
    expect(body).toMatch(/be brief.*list files/);
    expect(provider === "anthropic" ? `Bearer ${headers["x-api-key"]}` : headers.authorization).toBe(`Bearer ${KEY}`);
  });

  test("refuses a reply that stopped at the token limit", async () => {
    const { create } = await setUp({ provider }, (seen) => vendorReply(seen, "rm -r ./", true));
    await expect(create().complete("x")).rejects.toMatchObject({
      code: "cut-off",
      message: expect.stringContaining("token limit"),
    });
  });

  test.each<[string, Answer, RegExp]>([
    [
      "rate-limited",
      { status: 429, headers: { "retry-after": "7" }, body: { error: { message: "slow down" } } },
      /429.*slow down.*in 7 s/,
    ],
    ["model-missing", { status: 404, body: { error: "model 'tiny' not found" } }, /has no model "tiny"/],
    ["misconfigured", { status: 404, body: "404 page not found" }, /check llm.base_url/],
    ["unauthorized", { status: 401, body: { error: { message: `Bad key ${KEY}` } } }, /_API_KEY was not accepted/],
    [
      "forbidden",
      { status: 403, body: { error: { message: `No ${KEY} here` } } },
      /403, so .* allowed: No \*\*\* here$/,
    ],
    ["server-error", { status: 500, body: `Broke on ${KEY}` }, /500: Broke on \*\*\*/],
    ["bad-reply", { body: { echo: KEY } }, /cannot read the reply/],
    ["bad-reply", { body: `${KEY} is not JSON` }, /cannot read the reply/],
  ])("reports %s without the key", async (code, answer, message) => {
    const error = await failure(answer);
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(inspect(error, { depth: 9 })).not.toContain(KEY.slice(0, 8));
  });

  test("gives up on a server that never answers", async () => {
    expect(await failure(undefined, { timeoutSecs: 0.2 })).toMatchObject({ code: "timeout" });
  });

  test("does not send a body past the limit", async () => {
    expect(await failure({ status: 500 }, { maxPayloadBytes: 20 })).toMatchObject({ code: "too-large" });
  });

  test("does not follow a redirect", async () => {
    const elsewhere = await serve((seen) => vendorReply(seen, "ls"));
    const server = await serve(({ path }) => ({ status: 307, headers: { location: elsewhere.url + path } }));
    const direct = createProvider({ enabled: true, provider, model: MODEL, baseUrl: server.url }, { env });
    await expect(direct.complete("x")).rejects.toThrow(/redirects are not followed/);
    expect(elsewhere.received).toEqual([]);
  });
});

test.each([
  [{}, "http://127.0.0.1:11434/api/tags"],
  [{ provider: "openai", allowRemote: true }, "https://api.openai.com/v1/chat/completions"],
  [{ provider: "anthropic", allowRemote: true }, "https://api.anthropic.com/v1/messages"],
  [{ provider: "openai", baseUrl: "http://localhost:8080/v1/" }, "http://localhost:8080/v1/chat/completions"],
  [{ baseUrl: "http://[::1]:9/" }, "http://[::1]:9/api/tags"],
])("%j asks for %s", async (settings, address) => {
  const { server, create } = await setUp({ baseUrl: undefined, ...settings });
  await create().complete("x");
  expect(server.addresses[0]).toBe(address);
});

test.each<[Partial<ProviderSettings>, string]>([
  [{ enabled: false }, "disabled"],
  [{ model: undefined }, "misconfigured"],
  [{ provider: "constructor" }, "misconfigured"],
  [{ baseUrl: "localhost:11434" }, "misconfigured"],
  [{ baseUrl: "http://127.0.0.1@models.invalid" }, "misconfigured"],
  [{ baseUrl: "http://models.invalid" }, "remote-not-allowed"],
  [{ baseUrl: "http://127.0.0.1.invalid" }, "remote-not-allowed"],
  [{ baseUrl: "http://localhost.invalid" }, "remote-not-allowed"],
  [{ provider: "anthropic", baseUrl: undefined }, "remote-not-allowed"],
])("%j is refused as %s before any request", async (settings, code) => {
  const { server, create } = await setUp(settings);
  expect(create).toThrow(expect.objectContaining({ code }));
  expect(server.addresses).toEqual([]);
});

test("a daemon that is down is named, with how to start it", async () => {
  const refused = new TypeError("fetch failed", { cause: { code: "ECONNREFUSED" } });
  const provider = createProvider({ enabled: true, model: MODEL }, { env: {}, fetch: () => Promise.reject(refused) });
  await expect(provider.health()).rejects.toThrow(/cannot reach Ollama .*ECONNREFUSED.*ollama serve/);
});

test("the health probe finds a missing model before any prompt is sent", async () => {
  const { server, create } = await setUp({ model: "tiny:70b" });
  await expect(create().complete("x")).rejects.toThrow(/ollama pull tiny:70b/);
  expect(server.received.map(({ path }) => path)).toEqual(["/api/tags"]);
});

test("a model that the local daemon runs elsewhere needs allow_remote", async () => {
  const listing = () => ({ body: { models: [{ name: "tiny:latest", remote_host: "https://models.invalid" }] } });
  await expect((await setUp({}, listing)).create().health()).rejects.toMatchObject({ code: "remote-not-allowed" });
  await expect((await setUp({ allowRemote: true }, listing)).create().health()).resolves.toBeUndefined();
});

test("the caller's signal ends a request with its own reason", async () => {
  const cancel = new AbortController();
  const { create } = await setUp({}, () => void cancel.abort(new Error("cancelled")));
  await expect(create().complete("x", cancel.signal)).rejects.toThrow("cancelled");
});

test.each([
  ["openai", { finish_reason: null }, "cut-off", "no reason was given"],
  ["openai", { finish_reason: "tool_calls" }, "cut-off", "tool_calls"],
  ["openai", { finish_reason: "content_filter" }, "refused", /to answer$/],
  ["openai", { message: { role: "assistant", content: null, refusal: "I won't" } }, "refused", "I won't"],
  ["anthropic", { stop_reason: null }, "cut-off", "no reason was given"],
  ["anthropic", { stop_reason: "pause_turn" }, "cut-off", "pause_turn"],
  ["anthropic", { stop_reason: "model_context_window_exceeded" }, "cut-off", "token limit"],
  ["anthropic", { stop_reason: "refusal" }, "refused", /to answer$/],
])("a reply from %s with %j is %s", async (provider, change, code, message) => {
  const { create } = await setUp({ provider }, (seen) => {
    const { body } = vendorReply(seen, "rm -r ./");
    Object.assign(body.choices?.[0] ?? body, change);
    return { body };
  });
  await expect(create().complete("x")).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
});
