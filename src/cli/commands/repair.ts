import { type Command, InvalidArgumentError, Option } from "commander";
import type { Contract, RepairReport } from "../../../runtime/index.ts";
import { contract } from "../../library/contract.ts";
import { fieldListToSchema, isFieldList } from "../../library/field-list.ts";
import { load } from "../../library/load.ts";
import { repairHistory } from "../../library/repair-history.ts";
import { explained } from "../../system/errors.ts";
import { EXIT } from "../../system/exit.ts";
import { importFile } from "../../system/import-file.ts";
import { readInput } from "../../system/input.ts";
import { write, writeJson } from "../../system/output.ts";
import { readJson } from "../../system/read.ts";
import { describeRepair } from "../reports/repair.ts";

interface Options {
  readonly contract?: string;
  readonly schema?: string;
  readonly model?: string;
  readonly payload: string;
  readonly strict?: true;
  readonly dropUnknown?: true;
  readonly maxAttempts?: number;
  readonly confidenceThreshold?: number;
  readonly history?: string | true;
  readonly historyValues?: true;
  readonly json?: true;
}

interface Target {
  readonly contract: Contract;
  /** A field list may ask for strict mode itself. */
  readonly strict?: boolean;
}

const EXIT_BY_STATUS: Readonly<Record<RepairReport["status"], number>> = {
  valid: EXIT.allow,
  repaired: EXIT.allow,
  partial: EXIT.deny,
  failed: EXIT.error,
};

const numeral =
  (pattern: RegExp, expected: string) =>
  (text: string): number => {
    if (!pattern.test(text)) throw new InvalidArgumentError(`Expected ${expected}.`);
    return Number(text);
  };

export function define(command: Command): void {
  command
    .description("Repair a model's output to fit a contract, or say why that would be a guess.")
    .argument("[file]", "a policy that declares the contract")
    .option("--contract <name>", "which contract, if the policy has several")
    .addOption(new Option("--schema <file>", "a JSON Schema or a StateGuard field list").conflicts("contract"))
    .addOption(new Option("--model <file:export>", "a schema that a JavaScript module exports").conflicts("contract"))
    .requiredOption("--payload <file>", "the model's output; - is standard input")
    .option("--strict", "drop no key, and refuse any words after the JSON")
    .option("--drop-unknown", "drop unknown keys whatever they hold")
    .option("--max-attempts <count>", "passes over the strategies (default: 5)", numeral(/^\d+$/, "a whole number"))
    .option(
      "--confidence-threshold <number>",
      "make no repair that is less sure than this",
      numeral(/^(0|0?\.\d+|1(\.0+)?)$/, "a number from 0 to 1"),
    )
    .option("--history [file]", "log each repair (default: repairs.jsonl in the state folder)")
    .addOption(new Option("--history-values", "log the values too").implies({ history: true }))
    .option("--json", "print the report as JSON")
    .action(repair);
}

async function repair(file: string | undefined, options: Options): Promise<void> {
  const target = await chooseTarget(file, options);
  const text = await readInput(options.payload);
  const { dropUnknown, maxAttempts, confidenceThreshold, history, historyValues } = options;
  const report = target.contract.repair(text, {
    strict: options.strict ?? target.strict,
    dropUnknown,
    maxAttempts,
    confidenceThreshold,
  });
  if (history) {
    repairHistory({ file: history === true ? undefined : history, values: historyValues })(
      report,
      target.contract.name,
    );
  }
  process.exitCode = EXIT_BY_STATUS[report.status];
  await (options.json ? writeJson(report) : write(describeRepair(target.contract.name, text, report)));
}

async function chooseTarget(file: string | undefined, { contract: name, schema, model }: Options): Promise<Target> {
  if ([file, schema, model].filter((source) => source !== undefined).length !== 1) {
    throw new Error("give exactly one of a policy file, --schema and --model");
  }
  if (file !== undefined) return { contract: await declaredIn(file, name) };
  const given = schema === undefined ? await exportedBy(model as string) : readJson(schema);
  if (!isFieldList(given) || "~standard" in given) return { contract: contract(given as object) };
  return { contract: contract(fieldListToSchema(given)), strict: given.strict_mode === true };
}

async function declaredIn(file: string, name: string | undefined): Promise<Contract> {
  const policy = await load(file);
  const names = Object.keys(policy).filter((key) => policy[key]?.kind === "contract");
  const chosen = name ?? (names.length === 1 ? String(names) : "");
  if (names.includes(chosen)) return policy[chosen] as Contract;
  if (names.length === 0) throw new Error(`${file} declares no contract`);
  const problem = name === undefined ? "has several contracts" : `has no contract ${name}`;
  throw new Error(`${file} ${problem}; choose one with --contract: ${names.join(", ")}`);
}

async function exportedBy(model: string): Promise<unknown> {
  const [, path = model, name = "default"] = /^(.+):([\w$]+)$/.exec(model) ?? [];
  const module = await importFile(path).catch((cause) => {
    throw explained(`cannot load ${path}`, cause);
  });
  const exported = module[name] ?? (module.default as typeof module | undefined)?.[name];
  if (exported === undefined)
    throw new Error(`${path} does not export ${name}; it exports: ${Object.keys(module).join(", ")}`);
  return exported;
}
