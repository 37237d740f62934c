import { existsSync } from "node:fs";
import { resolve, sep } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { LedgerRecord } from "../../../runtime/ledger/record.ts";
import { escapeControls } from "../../../runtime/values/index.ts";
import { plural } from "../../../runtime/values/show.ts";
import { printNotices } from "../../enforce/config/guard.ts";
import { loadConfig } from "../../enforce/config/load.ts";
import { Ledger } from "../../enforce/ledger/ledger.ts";
import { EXIT } from "../../system/exit.ts";
import { printError, write, writeJson } from "../../system/output.ts";
import { commandOf } from "../reports/ledger.ts";

interface ListOptions {
  readonly decision?: string;
  readonly event?: string;
  readonly since?: number;
  readonly until?: number;
  readonly cwd?: string;
  readonly grep?: string;
  readonly last?: number;
  readonly summary?: true;
  readonly json?: true;
}

export const FILE_HELP = "the ledger, if not the configuration's";
const UNIT_SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };
const BATCH_CHARS = 65_536;

export function define(command: Command): void {
  command
    .description("List the ledger's records, oldest first.")
    .argument("[file]", FILE_HELP)
    .addOption(new Option("--decision <decision>", "only this decision").choices(["allow", "confirm", "deny"]))
    .option("--event <event>", "only this kind of record: decision, outcome or verdict")
    .option("--since <time>", "from this time on: a date such as 2031-05-01T09:00Z, or an age such as 2h", time)
    .option("--until <time>", "before this time", time)
    .option("--cwd <folder>", "only in this folder or below it", (folder) => resolve(folder))
    .option("--grep <text>", "only where the command or the note contains this text")
    .option("--last <count>", "only the newest matches", count)
    .option("--summary", "count the matches by rule, with the policy line that would allow each")
    .option("--json", "print the records as NDJSON, or the summary as JSON")
    .action(async (file: string | undefined, options: ListOptions) => list(await openLedger(file), file, options));

  command
    .command("verify")
    .description("check the hash chain, and print its head")
    .argument("[file]", FILE_HELP)
    .option("--head <hash>", "an earlier head, which must still be in the chain", headHash)
    .option("--json", "print the report as JSON")
    .action(async (file: string | undefined, options: { head?: string; json?: true }) => {
      const ledger = await openLedger(file);
      const report = await ledger.verify(options);
      process.exitCode = report.ok ? EXIT.allow : EXIT.deny;
      if (options.json ?? command.opts().json) return writeJson({ path: ledger.path, ...report });
      const lines = [
        report.problem
          ? `broken: ${report.problem.message}`
          : `ok: ${plural(report.records, "record")} in ${ledger.path}`,
        ...report.torn.map(
          (line) => `note: a write was interrupted at line ${line}; that torn record was never acknowledged`,
        ),
        `${report.ok ? "head" : "last good head"}: ${report.head}`,
      ];
      await write(`${lines.join("\n")}\n`);
    });

  command
    .command("rotate")
    .description("set the records aside, and start a new file that is linked to their head")
    .argument("[file]", FILE_HELP)
    .option("--to <file>", "where the records go, such as another disk (default: beside the ledger)")
    .option("--json", "print the result as JSON")
    .action(async (file: string | undefined, options: { to?: string; json?: true }) => {
      const ledger = await openLedger(file);
      const moved = await ledger.rotate(options.to);
      if (options.json ?? command.opts().json) return writeJson({ path: ledger.path, ...moved });
      await write(
        `Moved ${plural(moved.records, "record")} to ${moved.file}\n${ledger.path} goes on from ${moved.head}\n`,
      );
    });
}

export async function openLedger(path: string | undefined): Promise<Ledger> {
  if (path !== undefined) return new Ledger({ path });
  const loaded = await loadConfig();
  printNotices(loaded);
  return new Ledger(loaded.config.audit);
}

async function list(ledger: Ledger, file: string | undefined, options: ListOptions): Promise<void> {
  if (file === undefined && !existsSync(ledger.path))
    return printError(`nothing has been recorded in ${ledger.path} yet`);
  const records = selected(ledger, options);
  if (options.summary) {
    const { describeSummary, summarize } = await import("../reports/summary.ts");
    const summary = await summarize(records);
    return options.json ? writeJson(summary) : write(describeSummary(summary));
  }

  let batch = "";
  for await (const record of records) {
    batch += `${options.json ? JSON.stringify(record) : describe(record)}\n`;
    if (batch.length < BATCH_CHARS) continue;
    await write(batch);
    batch = "";
  }
  await write(batch);
}

async function* selected(ledger: Ledger, options: ListOptions): AsyncGenerator<LedgerRecord> {
  const { last } = options;
  const newest: LedgerRecord[] = [];
  for await (const record of ledger.records((line) =>
    printError(`line ${line} is not a record; see \`shield audit verify\``),
  )) {
    if (!matches(record, options)) continue;
    if (!last) yield record;
    else if (newest.push(record) >= 2 * last) newest.splice(0, last);
  }
  if (last) yield* newest.slice(-last);
}

function matches(
  record: LedgerRecord,
  { decision, event, since = -Infinity, until = Infinity, cwd, grep }: ListOptions,
): boolean {
  return (
    record.decision === (decision ?? record.decision) &&
    record.event === (event ?? record.event) &&
    record.timestamp_secs >= since &&
    record.timestamp_secs < until &&
    (!cwd || (record.cwd + sep).startsWith(cwd.endsWith(sep) ? cwd : cwd + sep)) &&
    (!grep || `${record.argv.join(" ")}\n${record.note ?? ""}`.includes(grep))
  );
}

function describe(record: LedgerRecord): string {
  const { seq, timestamp_secs, event, decision, cwd, note } = record;
  const when = new Date(timestamp_secs * 1000).toJSON()?.replace(".000", "");
  const columns = [
    String(seq).padStart(5),
    when,
    (event === "outcome" || event === "rotation" ? event : decision).padEnd(7),
    cwd,
    commandOf(record),
    note && `# ${note}`,
  ];
  return escapeControls(columns.filter(Boolean).join("  "));
}

/** In seconds since 1970. As in policies, a time with no zone is UTC. */
function time(text: string): number {
  const [, amount, unit = ""] = /^(\d+)([smhd])$/.exec(text) ?? [];
  if (amount) return Math.floor(Date.now() / 1000) - Number(amount) * (UNIT_SECONDS[unit] as number);
  const milliseconds = /^\d{4}-\d\d-\d\d/.test(text)
    ? Date.parse(/:[\d.]+$/.test(text) && !/[+-]\d\d:\d\d$/.test(text) ? `${text}Z` : text)
    : Number.NaN;
  if (Number.isNaN(milliseconds))
    throw new InvalidArgumentError("It must be a date such as 2031-05-01T09:00Z, or an age such as 2h.");
  return milliseconds / 1000;
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 1 up.");
  return Number(text);
}

function headHash(text: string): string {
  if (!/^[0-9a-f]{64}$/i.test(text)) throw new InvalidArgumentError("It must be 64 hexadecimal digits.");
  return text.toLowerCase();
}
