// How records and waiting calls are worded. Nothing here is escaped yet.
import { quoteArgv } from "../../../runtime/command/quote.ts";
import { isObject } from "../../../runtime/json.ts";
import type { LedgerRecord } from "../../../runtime/ledger/record.ts";
import type { Approval } from "../../enforce/hook/approvals.ts";

interface RecordedReason {
  readonly rule: string;
  readonly message?: string;
}

export const commandOf = ({ argv }: LedgerRecord): string =>
  argv.length === 3 && argv[0] === "bash" && argv[1] === "-c" ? (argv[2] as string) : quoteArgv(argv);

/** Why a call was not allowed. Older records and verdicts only name rules, and a host's own may hold anything. */
export function reasonsOf({ decision, data }: LedgerRecord): RecordedReason[] {
  const listed = decision !== "allow" && isObject(data) && (data.reasons ?? data.rules ?? data.failed);
  return (Array.isArray(listed) ? listed : []).flatMap((item) => {
    if (typeof item === "string") return { rule: item };
    return isObject(item) ? { rule: String(item.rule), message: String(item.message) } : [];
  });
}

export const describeReason = ({ rule, message }: RecordedReason): string => (message ? `${message} (${rule})` : rule);

/** The margin shows which lines are the call's, so that they cannot pass for anything else. */
export const callLines = (calls: readonly string[], reasons: readonly RecordedReason[]): string[] => [
  ...calls.flatMap((call) => call.split("\n")).map((line) => `  > ${line}`),
  ...reasons.map((reason) => `  ${describeReason(reason)}`),
];

export const approvalLines = ({ code, host, cwd, calls, reasons }: Approval): string[] => [
  `${code}  ${host}, in ${cwd}`,
  ...callLines(calls, reasons),
];
