import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { onTestFinished } from "vitest";
import { proxy } from "../../src/enforce/mcp/proxy.ts";

/** One end of a connection, played by the test. */
export function side() {
  const connection = { input: new PassThrough(), output: new PassThrough() };
  const lines = createInterface({ input: connection.output })[Symbol.asyncIterator]();
  const line = async (): Promise<string> => (await lines.next()).value;
  const write = (text: string) => connection.input.write(`${text}\n`);
  const send = (message: object) => write(JSON.stringify({ jsonrpc: "2.0", ...message }));
  return { connection, line, write, send, next: async () => JSON.parse(await line()) };
}

/** A proxy between two of them. */
export function connected(options) {
  const [client, server] = [side(), side()];
  const warnings: string[] = [];
  const warn = (text: string) => warnings.push(text);
  const ended = proxy(client.connection, server.connection, { session: "test", warn, ...options });
  onTestFinished(() => {
    server.connection.input.end();
    return ended;
  });
  return { client, server, warnings, ended };
}
