import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { RepairOptions, RepairReport } from "../../runtime/contract/types.ts";
import { stateFolder } from "../system/folders.ts";
import { fileError } from "../system/read.ts";

export interface HistoryOptions {
  /** `repairs.jsonl` in the user's state folder, unless given. */
  readonly file?: string;
  /** Also keep what each repair changed, which may be private. */
  readonly values?: boolean;
}

const VERSION = 1;

/** One line for each repair. */
function linesFor({ status, repairs }: RepairReport, contract: string, values: boolean): string {
  const shared = { version: VERSION, time: new Date().toISOString(), contract, status };
  const lines = repairs.map(({ path, strategy, confidence, from, to }) =>
    JSON.stringify({ ...shared, path, strategy, confidence, ...(values && { from, to }) }),
  );
  return `${lines.join("\n")}\n`;
}

/** The `history` option of `repair` and `guard`. If it cannot write, the report says so and is not `ok`. */
export function repairHistory({ file, values = false }: HistoryOptions = {}): NonNullable<RepairOptions["history"]> {
  const path = resolve(file ?? join(stateFolder(), "repairs.jsonl"));
  return (report, contract) => {
    if (report.repairs.length === 0) return;
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      appendFileSync(path, linesFor(report, contract, values), { mode: 0o600 });
    } catch (error) {
      throw fileError("write the repair history", path, error);
    }
  };
}
