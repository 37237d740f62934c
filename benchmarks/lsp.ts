// What an editor waits for: from sending a message to `shield lsp` until its answer has arrived.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Editor } from "../test/lsp/editor.ts";
import { table } from "./measure.ts";

const SHIELD = join(import.meta.dirname, "../dist/shield.cjs");
const FILE = "policy.shield";

const times = (count: number, line: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");

const CONDITIONS = [
  (n: number) => `p.amount_${n % 50} * p.quantity <= s.limit + ${n}`,
  (n: number) => `p.kind in ["a", "b"] or p.amount_${n % 50} > ${n}`,
  (n: number) => `not has(p.note) or len(p.note) < ${n}`,
  (n: number) => `p.lines.all(line => line.price <= ${n} and line.code matches /^[A-Z]{2}${n}$/)`,
];

/** Each policy has a line that ends in a number, to type at. */
const ruleset = (count: number): string => `contract Order {
${times(50, (n) => `  amount_${n}: number @min(0)`)}
  quantity: int
  kind: "a" | "b" | "c"
  note?: string
  lines: { price: number, code: string }[]
}
ruleset many(p: Order, s) {
${times(count, (n) => `  rule r${n} {\n    require ${CONDITIONS[n % CONDITIONS.length]?.(n)}\n    else "Refused {p.quantity}"\n  }`)}
  rule last {
    require p.quantity < 1
  }
}`;

const commands = (count: number): string => `import { standard } from "shieldlang/rulesets/commands.shield"
commands team extends standard {
${times(count, (n) => `  rule r${n} {\n    when cmd.program == "tool${n}" and cmd.flag("--force")\n    deny "Refused"\n  }`)}
  rule last {
    when len(cmd.args) < 1
    deny }}`;

async function measure(name: string, text: string, runs = 20): Promise<(string | number)[][]> {
  const cwd = mkdtempSync(join(tmpdir(), "shield-bench-"));
  const server = spawn(process.execPath, [SHIELD, "lsp"], {
    cwd,
    env: { ...process.env, HOME: cwd, XDG_CACHE_HOME: cwd },
  });
  const editor = new Editor(cwd, server.stdout, server.stdin);
  await editor.initialize();
  const problems = await editor.open(FILE, text);
  if (problems.length > 0) throw new Error(problems[0]?.message);

  const lines = text.split("\n");
  const line = lines.findLastIndex((each) => each.endsWith("< 1"));
  const at = (character = 0) => ({ line, character });
  const end = lines[line]?.length ?? 0;
  const position = at((lines[line]?.indexOf(".") ?? 0) + 1);
  const actions: Record<string, (run: number) => Promise<unknown>> = {
    "edit to diagnostics": (run) => editor.replace(FILE, at(end - 1), at(end), String(run % 10)),
    completion: () => editor.request("completion", FILE, { position }),
    hover: () => editor.request("hover", FILE, { position }),
    format: () => editor.request("formatting", FILE),
  };
  const rows: (string | number)[][] = [];
  for (const [action, perform] of Object.entries(actions)) {
    const waits: number[] = [];
    for (let run = 0; run < runs; run++) {
      const start = performance.now();
      await perform(run);
      waits.push(performance.now() - start);
    }
    waits.sort((a, b) => a - b);
    rows.push([name, action, waits[runs / 2] ?? 0, waits.at(-1) ?? 0]);
  }
  await editor.rpc.sendNotification("exit");
  await once(server, "exit");
  rmSync(cwd, { recursive: true });
  return rows;
}

const rows = [
  ...(await measure("500 rules", ruleset(500))),
  ...(await measure("500 command rules and the standard policy", commands(500))),
  ...(await measure("5,000 rules", ruleset(5000), 4)),
];
console.log(table(["File", "Request", "Median ms", "Worst ms"], rows));
