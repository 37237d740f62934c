import { type Command, Option } from "commander";
import { compileProgram } from "../../../compiler/index.ts";
import type { Program } from "../../../compiler/ir/program.ts";
import type { GuardResult, Ruleset } from "../../../runtime/types.ts";
import { anchor } from "../../../runtime/values/index.ts";
import { link } from "../../library/compile.ts";
import { EXIT } from "../../system/exit.ts";
import { loadExterns } from "../../system/externs.ts";
import { readJsonInput, readProposal } from "../../system/input.ts";
import { printError, write, writeJson } from "../../system/output.ts";
import { readText, STDIN } from "../../system/read.ts";
import { fileResolver, readSource } from "../../system/resolver.ts";
import { signer } from "../eval/sign.ts";
import { judgeStream } from "../eval/stream.ts";
import { describeVerdict } from "../reports/verdict.ts";

interface EvalOptions {
  readonly ruleset?: string;
  readonly proposal: string;
  readonly state?: string;
  readonly externs?: string;
  readonly sign?: string;
  readonly ndjson?: true;
  readonly json?: true;
}

export function define(command: Command): void {
  command
    .description("Repair a model's proposal, then validate it against the state.")
    .argument("<file>", "the policy")
    .option("--ruleset <name>", "which ruleset to run, if the policy has several")
    .requiredOption("--proposal <file>", "the model's output, or a .yaml file; - is standard input")
    .option("--state <file>", "the ground truth, as JSON or in a .yaml file; - is standard input")
    .option("--externs <file>", "a module with the policy's extern functions")
    .option("--json", "print the verdict as JSON")
    .option("--ndjson", "read one proposal a line, and print one verdict a line")
    .addOption(new Option("--sign <key>", "add a receipt signed with this private key").implies({ json: true }))
    .action(evaluate);
}

function chooseRuleset(rulesets: Readonly<Record<string, Ruleset>>, file: string, name: string | undefined): Ruleset {
  const names = Object.keys(rulesets);
  const ruleset = rulesets[name ?? (names.length === 1 ? String(names) : "")];
  if (ruleset) return ruleset;
  if (names.length === 0) throw new Error(`${file} declares no ruleset`);
  const problem = name === undefined ? "has several rulesets" : `has no ruleset ${name}`;
  throw new Error(`${file} ${problem}; choose one with --ruleset: ${names.join(", ")}`);
}

const takesState = ({ declarations, exports }: Program, { name }: Ruleset): boolean =>
  declarations.some(
    (it) => it.kind === "ruleset" && it.name === name && exports.includes(it.id) && it.params.length > 1,
  );

async function evaluate(file: string, options: EvalOptions): Promise<void> {
  if (options.proposal === STDIN && options.state === STDIN) {
    throw new Error("only one of --proposal and --state can be standard input");
  }
  const { program } = compileProgram(readSource(file), fileResolver);
  const { rulesets } = link(program, { externs: await loadExterns(options.externs) });
  const ruleset = chooseRuleset(rulesets, file, options.ruleset);
  const state = options.state === undefined ? undefined : anchor(await readJsonInput(options.state));
  const judge = (text: string): GuardResult => ruleset.guard(text, state);
  const sign = options.sign === undefined ? undefined : signer(ruleset, state, readText(options.sign));
  if (options.ndjson) {
    process.exitCode = await judgeStream(options.proposal, judge, sign);
    return;
  }

  const text = await readProposal(options.proposal);
  const verdict = judge(text);
  const receipt = await sign?.(verdict, text);
  process.exitCode = EXIT[verdict.decision];
  await (options.json ? writeJson({ ...verdict, receipt }) : write(describeVerdict(ruleset.name, verdict)));
  if (verdict.decision === "deny" && !state && takesState(program, ruleset)) {
    printError(`${ruleset.name} takes a state, and none was given; pass --state FILE`);
  }
}
