// `shield audit --summary`.
import type { LedgerRecord } from "../../../runtime/ledger/record.ts";
import type { Outcome } from "../../../runtime/types.ts";
import { clip, escapeInvisible, plural } from "../../../runtime/values/show.ts";
import { type Allowance, Allowances } from "../../enforce/policy/allowances.ts";
import { commandOf, reasonsOf } from "./ledger.ts";

type Counts = Record<Outcome, number>;

/** The line allows the example, and all else that the rule stops alone. */
interface RuleSummary extends Partial<Allowance> {
  readonly rule: string;
  readonly confirm: number;
  readonly deny: number;
  readonly example: string;
}

export interface Summary extends Counts {
  /** The busiest first. */
  readonly rules: readonly RuleSummary[];
}

interface Tally extends Counts {
  /** The latest of the calls that the fewest rules objected to, and those rules. */
  example: LedgerRecord;
  rules: readonly string[];
}

const EXAMPLE_LENGTH = 100;

const PLACES: Readonly<Record<Allowance["block"], string>> = {
  commands: `import { standard } from "shieldlang/rulesets/commands.shield"\n  commands mine extends standard { LINE }`,
  agent: `import { coding } from "shieldlang/rulesets/coding.shield"\n  agent my_agent extends coding { LINE }`,
};

/** What the command policy says when it cannot tell what would run. */
const UNREADABLE = /^(?:unparseable|unknown-program|unknown-code|too-large|program-error)$/;

export async function summarize(records: AsyncIterable<LedgerRecord>): Promise<Summary> {
  const totals: Counts = { allow: 0, confirm: 0, deny: 0 };
  const tallies = new Map<string, Tally>();
  for await (const record of records) {
    if (record.event === "outcome" || record.event === "rotation") continue;
    totals[record.decision]++;
    const rules = [...new Set(reasonsOf(record).map(({ rule }) => rule))];
    for (const rule of rules) {
      const tally = tallies.get(rule) ?? { allow: 0, confirm: 0, deny: 0, example: record, rules };
      tally[record.decision]++;
      tallies.set(rule, rules.length <= tally.rules.length ? { ...tally, example: record, rules } : tally);
    }
  }

  const allowances = tallies.size > 0 ? new Allowances() : undefined;
  const rules = Array.from(tallies, ([rule, { confirm, deny, example, rules }]) => ({
    ...{ rule, confirm, deny, example: commandOf(example) },
    ...(example.event === "decision" && allowances?.lineFor(rule, rules, example)),
  }));
  return { ...totals, rules: rules.sort((a, b) => b.confirm + b.deny - a.confirm - a.deny) };
}

function remedyOf({ rule, line, block }: RuleSummary): string {
  if (line) return `to allow, in the ${block} block: ${line}`;
  if (UNREADABLE.test(rule)) return "no line allows what cannot be read; spell the command out";
  if (rule === "source") return "no line allows a model's command unasked";
  if (rule === "trust-lapsed") return "to allow, run `shield trust` in the project";
  return "this comes from your own policy, configuration or plugin; change it there";
}

export function describeSummary({ allow, confirm, deny, rules }: Summary): string {
  const entries = rules.map((each) => {
    const { example } = each;
    const lines = [
      `${each.rule}: ${each.confirm} confirm, ${each.deny} deny`,
      example && `  such as: ${clip(example, EXAMPLE_LENGTH)}`,
      `  ${remedyOf(each)}`,
    ];
    return lines.filter(Boolean).map(escapeInvisible).join("\n");
  });
  const places = [...new Set(rules.flatMap(({ block }) => (block ? `  ${PLACES[block]}` : [])))];
  const footer = `\`disable\` drops a rule for every call. A line goes in the file that the \`policy\` setting names:`;
  const paragraphs = [
    `${plural(allow + confirm + deny, "decision")}: ${allow} allow, ${confirm} confirm, ${deny} deny`,
    ...entries,
    ...(places.length > 0 ? [[footer, ...places].join("\n")] : []),
  ];
  return `${paragraphs.join("\n\n")}\n`;
}
