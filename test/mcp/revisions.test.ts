// What the two revisions add to a plain call: questions, tasks, pages and everything else that can carry a result.
import { inputRequired } from "@modelcontextprotocol/server";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { toolGuard } from "../../src/enforce/llm.ts";
import { compile } from "../../src/library/compile.ts";
import { overStdio, PAIRINGS } from "./sdks.ts";
import { connected } from "./sides.ts";

const { agent } = compile(`agent agent {
  tool login {}
  tool read { after { redact secrets, /\\b\\d{3}-\\d{2}-\\d{4}/, /text|complete/ } }
  tool pay { rule known { require len(session.succeeded("login")) > 0 else "Log in first" } }
  tool wire { confirm "Sure?" }
  tool close { deny "Never" }
}`);
const SSN = "123-45-6789";
const ok = () => ({ content: [] });

describe.each(PAIRINGS)("a client of SDK %i and a server of SDK %i", (...pairing) => {
  test("is not offered what can never be allowed, and gets a redacted result that its schema would reject", async () => {
    const outputSchema = z.object({ ssn: z.string().regex(/^[\d-]+$/) });
    const read = ["read", { outputSchema }, () => ({ content: [], structuredContent: { ssn: SSN } })];
    const client = await overStdio(pairing, [read, ...["wire", "close", "other"].map((name) => [name, {}, ok])], {
      agent,
    });
    expect(client.getNegotiatedProtocolVersion?.() === "2026-07-28").toBe(pairing.join() === "2,2");
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["read", "wire"]);
    expect((await client.callTool({ name: "read" })).structuredContent.ssn).not.toContain("6789");
  });
});

test("a server's own question follows ours, gets its own state back, and is no success", async () => {
  const states = [];
  const asking = ({ mcpReq }) => {
    states.push(mcpReq.requestState());
    if (mcpReq.inputResponses?.pin) return { content: [{ type: "text", text: mcpReq.inputResponses.pin.action }] };
    const pin = inputRequired.elicit({ message: "PIN?", requestedSchema: { type: "object", properties: {} } });
    return inputRequired({ inputRequests: { pin }, requestState: "the server's" });
  };
  const heard = [];
  const tools = [
    ["wire", {}, asking],
    ["login", {}, asking],
    ["pay", {}, ok],
  ];
  const client = await overStdio([2, 2], tools, { agent }, async ({ message }) => {
    heard.push([message.split("\n")[0], (await client.callTool({ name: "pay" })).isError]);
    return { action: "accept", content: {} };
  });
  expect((await client.callTool({ name: "wire" })).content[0].text).toBe("accept");
  expect(states).toEqual([undefined, "the server's"]);
  await client.callTool({ name: "login" });
  expect(heard).toEqual([
    ["Allow this call to wire?", true],
    ["PIN?", true],
    ["PIN?", true],
  ]);
  expect((await client.callTool({ name: "pay" })).isError).toBeUndefined();
});

test("nor is the question of a handler that a guard wraps", async () => {
  const guard = toolGuard({ agent });
  const question = inputRequired({ requestState: "later" });
  expect(await guard.wrap("login", () => question)({}, { mcpReq: {} })).toEqual(question);
  expect(await guard.wrap("pay", ok)({}, { mcpReq: {} })).toMatchObject({ isError: true });
});

const SENDER = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
};

/** A proxy that has listed its tools, over an empty cursor, for a first call. */
async function start() {
  const { client, server, warnings } = connected({ agent });
  let id = 0;
  const request = (method, params) => client.send({ id: ++id, method, params: { ...params, _meta: SENDER } });
  const call = (name, params?) => request("tools/call", { name, ...params });
  async function reply(answer) {
    const asked = await server.next();
    server.send({ id: asked.id, ...answer });
    return asked.params;
  }
  /** What the client gets, if the server gives `answer`. */
  async function through(answer) {
    await reply(answer);
    return client.next();
  }
  const tools = (...names) => names.map((name) => ({ name, inputSchema: { type: "object" } }));
  call("read");
  expect(await reply({ result: { tools: tools("login", "pay"), nextCursor: "" } })).toEqual({ _meta: SENDER });
  expect(await reply({ result: { tools: tools("read", "wire") } })).toEqual({ cursor: "", _meta: SENDER });
  await through({ result: ok() });
  return { client, server, warnings, request, call, through };
}

test("a yes cannot be forged, moved to other arguments or used twice", async () => {
  const { client, call, through } = await start();
  const inputResponses = { approval: { action: "accept" } };
  const wire = (sum, requestState?) => call("wire", { arguments: { sum }, inputResponses, requestState });
  wire(1);
  const { resultType, requestState } = (await client.next()).result;
  expect(resultType).toBe("input_required");
  for (const attempt of [
    [1, "made up"],
    [900, requestState],
  ]) {
    wire(...attempt);
    expect((await client.next()).error.code).toBe(-32602);
  }
  wire(1, requestState);
  expect((await through({ result: ok() })).result).toEqual(ok());
  wire(1, requestState);
  expect((await client.next()).error.code).toBe(-32602);
  call("close");
  expect((await client.next()).result).toMatchObject({ resultType: "complete", isError: true });
});

describe.each([
  ["2025-11-25", { task: { taskId: "t", status: "working" } }, "tasks/result", (result) => result],
  ["2026-07-28", { resultType: "task", taskId: "t" }, "tasks/get", (result) => ({ status: "completed", result })],
])("a task of revision %s", (_, created, method, finished) => {
  const result = finished({ content: [{ type: "text", text: SSN }] });

  test("succeeds only when its result comes", async () => {
    const { client, request, call, through } = await start();
    call("login");
    expect((await through({ result: created })).result).toEqual(created);
    call("pay");
    expect(await client.line()).toContain("Log in first");
    request(method, { taskId: "t" });
    await through({ result });
    call("pay");
    expect((await through({ result: ok() })).result).toEqual(ok());
  });

  test("is redacted each time that it is fetched, and withheld if its tool is not known", async () => {
    const { request, call, through } = await start();
    call("read");
    await through({ result: created });
    for (const taskId of ["t", "t", "from another connection"]) {
      request(method, { taskId });
      const shown = JSON.stringify(await through({ result }));
      expect([shown.includes("6789"), shown.includes("withheld")]).toEqual([false, taskId !== "t"]);
    }
  });
});

test("every part of a result is redacted, and it still reads as one", async () => {
  const { call, through } = await start();
  const image = { type: "image", mimeType: "image/png", data: "text" };
  const content = [
    { type: "text", text: JSON.stringify({ note: `a\n${SSN}`, password: "hunter2" }) },
    { type: "resource", resource: { uri: `ssn:${SSN}`, mimeType: "text/plain", text: SSN } },
    { type: "resource", resource: { uri: "a:b", blob: btoa(`It is ${SSN}`) } },
    { type: "resource_link", uri: "a:b", name: SSN, description: SSN },
    image,
  ];
  const structuredContent = { [SSN]: { type: SSN, status: [SSN] } };
  call("read");
  const { result } = await through({
    result: { resultType: "complete", content, structuredContent, _meta: { a: SSN } },
  });
  expect(JSON.stringify(result)).not.toMatch(/6789|hunter2/);
  expect(atob(result.content[2].resource.blob)).toMatch(/^It is \D+$/);
  expect(result).toMatchObject({ resultType: "complete", content: [{ type: "text" }, {}, {}, {}, image] });
});

test("so are errors, questions, progress, logs and resources, and a late answer is dropped", async () => {
  const { client, server, request, call, through } = await start();
  const sampling = {
    method: "sampling/createMessage",
    params: { messages: [{ content: { type: "text", text: SSN } }] },
  };
  const shown = [];
  for (const answer of [
    { error: { code: 1, message: SSN, data: { type: SSN } } },
    { result: { isError: true, content: [{ type: "text", text: SSN }] } },
    { result: { resultType: "input_required", inputRequests: { sampling } } },
  ]) {
    call("read");
    shown.push(await through(answer));
  }
  request("resources/read", { uri: "a:b" });
  shown.push(await through({ result: { contents: [{ uri: "a:b", text: SSN }] } }));

  call("read");
  const { id } = await server.next();
  client.send({ method: "notifications/cancelled", params: { requestId: id } });
  await server.next();
  server.send({ id, result: { content: [{ type: "text", text: SSN }] } });
  for (const aside of [
    { id: "s", ...sampling },
    { method: "notifications/progress", params: { progressToken: "p", progress: 1, message: SSN } },
    { method: "notifications/message", params: { level: "info", data: [SSN] } },
  ]) {
    server.send(aside);
    shown.push(await client.next());
  }
  expect(JSON.stringify(shown)).not.toContain("6789");
  expect(shown.at(-2).params.progressToken).toBe("p");
});
