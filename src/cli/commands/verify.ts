import type { Command } from "commander";
import { isObject } from "../../../runtime/json.ts";
import { type Receipt, type ReceiptInputs, receiptProblem } from "../../../runtime/ledger/receipt.ts";
import { anchor, escapeControls } from "../../../runtime/values/index.ts";
import { EXIT } from "../../system/exit.ts";
import { loadExterns } from "../../system/externs.ts";
import { readJsonInput, readProposal } from "../../system/input.ts";
import { write, writeJson } from "../../system/output.ts";
import { readText } from "../../system/read.ts";
import { asSent } from "../eval/sign.ts";

interface VerifyOptions {
  readonly key: string;
  readonly policy?: string;
  readonly proposal?: string;
  readonly state?: string;
  readonly externs?: string;
  readonly json?: true;
}

export function define(command: Command): void {
  command
    .description("Check a receipt's signature and, given the policy and the inputs, judge them again and compare.")
    .argument("<receipt>", "a receipt, or the output of `shield eval --sign --json`; - is standard input")
    .requiredOption("--key <file>", "the signer's public key")
    .option("--policy <file>", "the policy that the receipt was made with")
    .option("--proposal <file>", "the proposal that it was made for")
    .option("--state <file>", "the state that it was made for")
    .option("--externs <file>", "a module with the policy's extern functions")
    .option("--json", "print the result as JSON")
    .action(async (file: string, options: VerifyOptions) => {
      const read: unknown = await readJsonInput(file);
      const receipt = (isObject(read) && "receipt" in read ? read.receipt : read) as Receipt;
      const key = readText(options.key);
      let problem = await receiptProblem(receipt, key);
      const inputs = problem ? undefined : await readInputs(receipt, options);
      problem ??= (inputs && (await receiptProblem(receipt, key, inputs))) ?? mismatchAround(read, receipt);

      process.exitCode = problem ? EXIT.deny : EXIT.allow;
      if (options.json)
        return writeJson(problem ? { valid: false, problem } : { valid: true, replayed: !!inputs, receipt });
      if (problem) return write(`invalid: ${escapeControls(problem)}\n`);
      const checked = inputs
        ? "signed with this key, and judged again"
        : "signed with this key; the inputs were not checked";
      await write(`valid: ${escapeControls(`${receipt.ruleset} decided ${receipt.decision}`)} (${checked})\n`);
    });
}

/** A verdict that carries a receipt is not signed itself, so it must say the same. */
function mismatchAround(verdict: unknown, receipt: Receipt): string | undefined {
  const { value, ...fields } = verdict as Record<string, unknown>;
  const stated = { ...fields, ...(value !== undefined && { proposalHash: anchor(value).hash }) } as Partial<Receipt>;
  const names = ["decision", "policyHash", "stateHash", "proposalHash"] as const;
  const name = names.find((field) => field in stated && stated[field] !== receipt[field]);
  return name && `the verdict around the receipt has another ${name === "proposalHash" ? "value" : name}`;
}

async function readInputs(receipt: Receipt, options: VerifyOptions): Promise<ReceiptInputs | undefined> {
  if ((options.policy ?? options.proposal ?? options.state) === undefined) return undefined;
  if (!options.policy || !options.proposal) throw new Error("judging again needs both --policy and --proposal");
  const { load } = await import("../../library/load.ts");
  const ruleset = (await load(options.policy, { externs: await loadExterns(options.externs) })).rulesets[
    receipt.ruleset
  ];
  if (!ruleset) throw new Error(`${options.policy} has no ruleset ${receipt.ruleset}`);
  const state = options.state === undefined ? undefined : await readJsonInput(options.state);
  const text = await readProposal(options.proposal);
  const sent = asSent(text);
  // `attest` signs a value as it is, and `shield eval` as repair left it. Repair may since have come to refuse the
  // words around the JSON, which the receipt never covered.
  const json = text.slice(text.search(/[[{]/), Math.max(text.lastIndexOf("}"), text.lastIndexOf("]")) + 1);
  const repairs = [text, sent, json].map((input) => ruleset.guard(input, state, { strict: false }).repair);
  const readings = [...repairs.flatMap((repair) => (repair.ok ? [repair.value] : [])), sent];
  const signed = readings.findIndex((reading) => anchor(reading).hash === receipt.proposalHash);
  return { ruleset, state, proposal: readings[Math.max(0, signed)] };
}
