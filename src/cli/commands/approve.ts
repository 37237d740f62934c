import type { Command } from "commander";
import { escapeInvisible } from "../../../runtime/values/show.ts";
import {
  type Approval,
  answerApproval,
  MINUTES,
  refuseInsideAgent,
  waitingApprovals,
} from "../../enforce/hook/approvals.ts";
import { write, writeJson } from "../../system/output.ts";
import { approvalLines } from "../reports/ledger.ts";

export function define(command: Command): void {
  command
    .description("Let a coding agent's blocked call through, once. With no code, list the calls that wait.")
    .argument("[code]", "the code in the agent's message")
    .option("--reject", "refuse the call, or take back an approval that has not been used")
    .option("--json", "print the result as JSON")
    .action(async (code: string | undefined, { reject, json }: { reject?: true; json?: true }) => {
      if (code === undefined) {
        const waiting = waitingApprovals();
        return json ? writeJson(waiting) : write(waiting.map(describe).join("\n") || "No call is waiting.\n");
      }
      refuseInsideAgent();
      const approval = answerApproval(code, reject ? "rejected" : "approved");
      if (json) return writeJson(approval);
      const outcome = reject
        ? "Rejected."
        : `Approved, once. Tell the agent to try again within ${MINUTES.approved} minutes.`;
      await write(`${describe(approval)}\n${outcome}\n`);
    });
}

const describe = (approval: Approval): string => `${approvalLines(approval).map(escapeInvisible).join("\n")}\n`;
