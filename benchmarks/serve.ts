// `shield serve` beside a bare node:http JSON echo, on loopback, and its memory over a million requests. Linux only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { median, table } from "./measure.ts";
import { healthcare } from "./rules/healthcare.ts";

const ECHO = `
const server = require("node:http").createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk)).on("end", () => {
    const reply = JSON.stringify(JSON.parse(Buffer.concat(chunks)));
    response.writeHead(200, { "Content-Type": "application/json", "Content-Length": Buffer.byteLength(reply) }).end(reply);
  });
}).listen(0, "127.0.0.1", () => console.log(JSON.stringify({ url: "http://127.0.0.1:" + server.address().port })));`;

const CONNECTIONS = 16;
const ROUND = 4000;
const ROUNDS = 9;

/** Gives a connection's nth request. */
type Workload = (connection: number, n: number) => object;

/** Requests for each second that passed, and for each in which the server ran. */
type Rate = Record<"wall" | "cpu", number>;

async function start(...args: string[]) {
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => child.kill());
  const { url, token } = JSON.parse(String(await once(child.stdout, "data")));
  const sockets = Array.from({ length: CONNECTIONS }, () => connect(Number(new URL(url).port), "127.0.0.1"));
  const head = `POST /v1/call HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer ${token}\r\nContent-Length: `;

  const cpuNs = (): number => Number.parseInt(readFileSync(`/proc/${child.pid}/schedstat`, "utf8"), 10);

  /** The client is a bare socket, so that it takes little of the machine. */
  async function load(workload: Workload, count: number): Promise<Rate> {
    const [begun, cpuBefore] = [performance.now(), cpuNs()];
    const each = sockets.map(async (socket, connection) => {
      for (let n = 0; n < count / CONNECTIONS; n++) {
        const body = JSON.stringify(workload(connection, n));
        socket.write(`${head}${Buffer.byteLength(body)}\r\n\r\n${body}`);
        const reply: Buffer = await new Promise((resolve) => socket.once("data", resolve));
        if (reply.toString("latin1", 9, 12) !== "200") throw new Error(String(reply));
      }
    });
    await Promise.all(each);
    return { wall: (count * 1000) / (performance.now() - begun), cpu: (count * 1e9) / (cpuNs() - cpuBefore) };
  }

  const residentMb = (): number =>
    Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024;
  return { load, residentMb };
}

const serve = (policy: string) =>
  start(join(import.meta.dirname, "../dist/shield.cjs"), "serve", policy, "--port=0", "--json");

const [echo, rules, agent] = await Promise.all([
  start("-e", ECHO),
  serve("shieldlang/rulesets/examples/healthcare.shield"),
  serve(join(import.meta.dirname, "../test/doors/policy.shield")),
]);

const { state, proposals } = healthcare;
const judging =
  (method: string): Workload =>
  (_, n) => ({ call: `dosing.${method}`, input: proposals[n % proposals.length], state });

const desk = { orders: { "A-1": { user_id: "ann", total: 900 } } };
const CONVERSATION = [
  { call: "desk.user", input: "Refund order A-1, then write to ann@example.com" },
  ...[
    ["find_user", {}, "ann"],
    ["read_email", {}, "My number is 123-45-6789"],
    ["refund", { order_id: "A-1", amount: 25 }, "paid"],
    ["send_email", { to: ["ann@example.com"] }, "sent"],
  ].flatMap(([tool, input, result]) => [
    { call: "desk.admit", id: tool, tool, input, state: desk },
    { call: "desk.settle", id: tool, result },
  ]),
  { call: "end" },
];
const conversing: Workload = (connection, n) => ({
  ...CONVERSATION[n % CONVERSATION.length],
  session: `s${connection}`,
});

const CASES = [
  ["`check`, with its state", rules, judging("check")],
  ["`validate`, with its state", rules, judging("validate")],
  ["An agent's conversations", agent, conversing],
] as const;

const rows: (string | number)[][] = [];
for (const [name, server, workload] of CASES) {
  await Promise.all([echo, server].map(({ load }) => load(workload, 5 * ROUND)));
  const rounds: [Rate, Rate][] = [];
  while (rounds.length < ROUNDS) rounds.push([await echo.load(workload, ROUND), await server.load(workload, ROUND)]);
  const share = (clock: keyof Rate): string =>
    `${Math.round(100 * median(rounds.map(([bare, ours]) => ours[clock] / bare[clock])))}%`;
  rows.push([name, median(rounds.map(([, ours]) => ours.wall)), share("wall"), share("cpu")]);
}
console.log(table(["Requests", "Each second", "Of a bare echo's", "By CPU time"], rows));

const memory: number[][] = [];
for (let requests = 200_000; requests <= 1_000_000; requests += 200_000) {
  await agent.load(conversing, 200_000);
  memory.push([requests, agent.residentMb()]);
}
console.log(table(["An agent's requests", "Resident memory (MB)"], memory));
process.exit();
