// Each command as a whole process, against the floor of a Node process that does nothing or the bare minimum.
import { spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Process, table, timeProcesses } from "./measure.ts";

const SHIELD = join(import.meta.dirname, "../dist/shield.cjs");
const EXAMPLE = join(import.meta.dirname, "../rulesets/examples/healthcare");
const cwd = mkdtempSync(join(tmpdir(), "shield-bench-"));
const env = { ...process.env, HOME: cwd, XDG_CACHE_HOME: cwd, XDG_CONFIG_HOME: cwd };

const shield = (...args: string[]): Process => ({ args: [SHIELD, ...args], cwd, env });
const evaluate = (proposal: string, ...more: string[]): Process =>
  shield("eval", `${EXAMPLE}.shield`, "--proposal", proposal, "--state", `${EXAMPLE}/state.json`, ...more);

function manyRules(count: number): string {
  const conditions = [
    (n: number) => `proposal.amount_${n} <= state.limit_${n % 40} else "Amount {proposal.amount_${n}} is too large"`,
    (n: number) => `proposal.kind_${n} in ["a${n}", "b", "c"]`,
    (n: number) => `proposal.price_${n} * proposal.quantity <= ${n} + state.budget`,
    (n: number) => `not has(proposal.note_${n}) or len(proposal.note_${n}) < ${n}`,
  ];
  const rules = Array.from(
    { length: count },
    (_, n) => `  rule r${n} { require ${conditions[n % conditions.length]?.(n)} }`,
  );
  writeFileSync(join(cwd, `${count}.shield`), `ruleset many(proposal, state) {\n${rules.join("\n")}\n}\n`);
  return `${count}.shield`;
}

function commands(): string {
  const times = timeProcesses(
    {
      "node -e 0": { args: ["-e", "0"] },
      "shield --version": shield("--version"),
      "shield check": shield("check", `${EXAMPLE}.shield`),
      "shield test": shield("test", `${EXAMPLE}.shield`),
      "shield eval": evaluate(`${EXAMPLE}/refused.json`),
      "shield decide": shield("decide", "-c", "git status"),
      "shield build": shield("build", `${EXAMPLE}.shield`, "-o", "out"),
      "shield build, 500 rules": shield("build", manyRules(500), "-o", "out"),
      "shield build, 5,000 rules": shield("build", manyRules(5000), "-o", "out"),
    },
    5,
  );
  const rows = Object.entries(times).map(([name, ms]) => [name, ms, ms / times["node -e 0"]]);
  return table(["Process", "ms", "Times `node -e 0`"], rows);
}

/** Varied proposals, of which three in ten are refused. */
function proposals(count: number): string {
  const usual = JSON.parse(readFileSync(`${EXAMPLE}/allowed.json`, "utf8"));
  const line = (n: number): string =>
    JSON.stringify({ ...usual, medication: `drug-${n % 997}`, dose_mg: (n % 10 < 3 ? 1001 : 100) + (n % 887) });
  writeFileSync(join(cwd, "lines.ndjson"), Array.from({ length: count }, (_, n) => `${line(n)}\n`).join(""));
  return "lines.ndjson";
}

const PARSE_AND_PRINT = `
  let rest = "";
  for await (const chunk of fs.createReadStream(process.argv[1], "utf8")) {
    const lines = (rest + chunk).split("\\n");
    rest = lines.pop();
    process.stdout.write(lines.map((line) => JSON.stringify(JSON.parse(line)) + "\\n").join(""));
  }`;

const REPORT_MEMORY = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

/** Output goes to /dev/null, since holding a million verdicts would measure this script instead. */
function stream({ args }: Process): { seconds: number; megabytes: number } {
  const sink = openSync("/dev/null", "w");
  const start = performance.now();
  const { stderr } = spawnSync(process.execPath, ["--import", REPORT_MEMORY, ...args], {
    cwd,
    env,
    stdio: ["ignore", sink, "pipe"],
  });
  closeSync(sink);
  return { seconds: (performance.now() - start) / 1000, megabytes: Number(stderr) / 1024 };
}

function streams(): string {
  const rows = [100_000, 1_000_000].map((count) => {
    const file = proposals(count);
    const floor = stream({ args: ["--input-type=module", "-e", PARSE_AND_PRINT, file] });
    const ours = stream(evaluate(file, "--ndjson"));
    return [count, floor.seconds, ours.seconds, floor.seconds / ours.seconds, ours.megabytes];
  });
  return table(["Lines", "Parse and print (s)", "`eval --ndjson` (s)", "Relative speed", "Peak memory (MB)"], rows);
}

try {
  console.log(commands());
  console.log(streams());
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
