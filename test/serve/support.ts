import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { afterAll } from "vitest";
import { AGENT, STATE } from "../doors/conversations.ts";
import { SHIELD, scratch, standInEnv } from "../support/index.ts";

const children: ChildProcess[] = [];

afterAll(() => {
  for (const child of children) child.kill("SIGKILL");
});

export const isInstalled = (program: string): boolean => spawnSync(program, ["--version"]).status === 0;

/** Starts a program, which is ended with the test file. `line` gives the next that it prints. */
export function start(program: string, args: readonly string[], env = standInEnv()) {
  const child = spawn(program, args, { cwd: scratch(), env });
  children.push(child);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors += chunk;
  });
  async function line(): Promise<string> {
    const { value, done } = await lines.next();
    if (done) throw new Error(`${program} ended: ${errors}`);
    return value;
  }
  async function stop(): Promise<number> {
    child.kill();
    return (await once(child, "exit"))[0];
  }
  return { child, line, stop, errors: () => errors };
}

export const startServe = (args: readonly string[], env = {}) =>
  start(process.execPath, [SHIELD, "serve", ...args], { ...standInEnv(), ...env });

/** `shield serve` on a free loopback port. */
export async function startServer(policy: string, ...flags: string[]) {
  const server = startServe([policy, "--port=0", "--json", ...flags]);
  const { url, token } = JSON.parse(await server.line());
  const headers = { authorization: `Bearer ${token}` };
  const post = (body) => fetch(`${url}/v1/call`, { method: "POST", headers, body, duplex: "half" });
  const send = async (request) => (await post(JSON.stringify(request))).json();
  return { ...server, url, token, headers, post, send };
}

/** A Redis of its own on loopback, which keeps its data over `stop` and `resume`. */
export async function startRedis() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--dir", scratch(), "--appendonly", "yes"];
  let server: ReturnType<typeof start>;
  async function resume(): Promise<void> {
    server = start("redis-server", args);
    while (!(await server.line()).includes("Ready to accept"));
  }
  await resume();
  return { url: `redis://127.0.0.1:${port}`, resume, stop: () => server.stop(), signal: (it) => server.child.kill(it) };
}

/** A new session of the doors' agent, over anything that answers requests. */
export function stepsOver(send) {
  const session = randomUUID();
  async function step(name: string, fields: object) {
    const { result, error } = await send({ call: `${AGENT}.${name}`, session, ...fields });
    if (error) throw new Error(error.message);
    return result;
  }
  return {
    user: (input) => step("user", { input }),
    admit: (tool, input) => step("admit", { tool, input, state: STATE }),
    approve: (id) => step("approve", { id, state: STATE }),
    refuse: (id) => step("refuse", { id }),
    settle: (id, ending) => step("settle", { id, ...ending }),
  };
}
