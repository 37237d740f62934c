// Appending to an empty ledger and to a long one, beside a bare write that is also flushed; then verifying.
import { closeSync, fdatasyncSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Ledger } from "../dist/exec.js";
import { CHAIN_START, sealRecord } from "../runtime/ledger/record.ts";
import { table } from "./measure.ts";

const RECORDS = 1_000_000;
const APPENDS = 2000;

const folder = mkdtempSync(join(tmpdir(), "shield-bench-"));
const entry = {
  decision: "allow",
  cwd: "/home/dev/project",
  argv: ["bash", "-c", "npm test 2>&1 | tail -20"],
  policy_hash: "5f".repeat(32),
} as const;
const content = { timestamp_secs: 1_900_000_000, event: "decision", ...entry };

function appendText(path: string, text: string): void {
  const fd = openSync(path, "a");
  writeSync(fd, text);
  fdatasyncSync(fd);
  closeSync(fd);
}

const empty = new Ledger({ path: join(folder, "empty") });
const long = new Ledger({ path: join(folder, "long") });
for (let link = CHAIN_START; link.seq < RECORDS; ) {
  const lines = Array.from({ length: 10_000 }, () => {
    const line = sealRecord(content, link);
    link = { seq: link.seq + 1, hash: line.slice(-66, -2) };
    return `${line}\n`;
  });
  appendText(long.path, lines.join(""));
}

const bareLine = `${sealRecord(content, CHAIN_START)}\n`;
const contenders = [
  { name: "Open, write, flush and close a file", run: () => appendText(join(folder, "bare"), bareLine), ms: 0 },
  { name: "Append to an empty ledger", run: () => empty.append(entry), ms: 0 },
  { name: "Append after a million records", run: () => long.append(entry), ms: 0 },
];
for (let round = 0; round < APPENDS; round++) {
  for (const contender of contenders) {
    const start = performance.now();
    await contender.run();
    contender.ms += performance.now() - start;
  }
}

const start = performance.now();
const { ok, records } = await long.verify();
const verifyMs = performance.now() - start;
rmSync(folder, { recursive: true });
if (!ok) throw new Error("the ledger does not verify");

const rows = contenders.map(({ name, ms }) => [name, (ms * 1000) / APPENDS]);
console.log(table(["Step", "µs per record"], [...rows, ["Verify a million records", (verifyMs * 1000) / records]]));
