// `shield replay` as a whole process, beside one that only parses the same lines.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { table, timeProcesses } from "./measure.ts";

const SHIELD = join(import.meta.dirname, "../dist/shield.cjs");
const PARSE = `require("readline").createInterface(require("fs").createReadStream(process.argv[1])).on("line", JSON.parse)`;
const CALLS_A_SESSION = 20;

const page = "The parcel left the depot on Tuesday, and should arrive within the week. ".repeat(6);
const toolCalls = (n: number) => [
  { tool: "get_order", arguments: { order_id: `A-${n}` }, result: { total: 90, status: page } },
  { tool: "refund", arguments: { order_id: `A-${n}`, amount: 19.99 }, result: "done" },
  { tool: "search_contacts", arguments: { name: "Ann" }, result: [{ email: `ann${n}@example.com` }] },
  { tool: "send_email", arguments: { to: [`ann${n}@example.com`], body: page }, result: "sent" },
];
const stepAt = (n: number) => toolCalls(n >> 2)[n % 4];

function claudeRecords(n: number): object[] {
  const [name, input] =
    n % 2 ? ["Read", { file_path: `src/part-${n}.ts` }] : ["Bash", { command: `git log -${n} | grep fix` }];
  const record = { sessionId: Math.floor(n / CALLS_A_SESSION), cwd: "/home/dev/app" };
  return [
    { ...record, type: "assistant", message: { content: [{ type: "tool_use", id: n, name, input }] } },
    { ...record, type: "user", message: { content: [{ type: "tool_result", tool_use_id: n, content: page }] } },
  ];
}

const upTo = <Item>(length: number, item: (n: number) => Item): Item[] => Array.from({ length }, (_, n) => item(n));
const starter = ["--policy", "shieldlang/rulesets/starter-agent.shield"];

const kinds: [name: string, calls: number, options: string[], lines: (calls: number) => object[]][] = [
  [
    "Sessions",
    10_000,
    starter,
    (calls) => upTo(calls / CALLS_A_SESSION, (id) => ({ id, steps: upTo(CALLS_A_SESSION, (n) => stepAt(id * 4 + n)) })),
  ],
  ["Claude Code, as the hook", 1_000, [], (calls) => upTo(calls, claudeRecords).flat()],
];

const home = mkdtempSync(join(tmpdir(), "shield-bench-"));
const file = join(home, "calls.ndjson");
const rows = kinds.flatMap(([name, fewest, options, lines]) =>
  [fewest, 10 * fewest].map((calls) => {
    writeFileSync(
      file,
      lines(calls)
        .map((line) => `${JSON.stringify(line)}\n`)
        .join(""),
    );
    const processes = {
      parse: { args: ["-e", PARSE, file] },
      replay: { args: [SHIELD, "replay", file, ...options], env: { HOME: home } },
    };
    const { parse, replay } = timeProcesses(processes, 3);
    return [name, calls, replay, parse, replay / parse];
  }),
);
rmSync(home, { recursive: true });
console.log(table(["Transcript", "Calls", "`shield replay`, ms", "Only parsing, ms", "Ratio"], rows));
