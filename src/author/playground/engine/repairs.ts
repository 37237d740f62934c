// Shows what repair did to a reply.
import { diffArrays } from "diff";
import { quoted } from "../../../../runtime/contract/path.ts";
import type { Contract, Repair } from "../../../../runtime/contract/types.ts";
import { type ContractView, clipped, type Marked, type Range, type RepairView } from "./outcome.ts";

const MAX_REPAIRS = 200;
const TOKEN = /"(?:[^"\\\n]|\\.)*"|(?<!\w)'[^'\n]*'|[\p{L}\p{N}_.]+|\S/gu;

export const repairViews = (repairs: readonly Repair[]): RepairView[] =>
  repairs.slice(0, MAX_REPAIRS).map(({ path, strategy, from, to }) => ({
    path,
    strategy,
    from: from === undefined ? undefined : quoted(from),
    to: to === undefined ? undefined : quoted(to),
  }));

/** Tokens on one line with only spaces between them make one mark. */
function marked(text: string, tokens: readonly RegExpExecArray[]): Marked {
  const marks: Range[] = [];
  for (const { index, 0: token } of tokens) {
    const last = marks.at(-1);
    const isJoined = last && /^ *$/.test(text.slice(last.end, index));
    if (isJoined) marks.pop();
    marks.push({ start: isJoined ? last.start : index, end: index + token.length });
  }
  return { text, marks };
}

/** A report does not say where in the text a repair was made, so the two texts are compared, token by token. */
function compare(before: string, after: string): { before: Marked; after: Marked } {
  const changes = diffArrays([...before.matchAll(TOKEN)], [...after.matchAll(TOKEN)], {
    comparator: (left, right) => left[0] === right[0],
    timeout: 200,
  });
  const tokensThat = (were: "removed" | "added") => changes?.flatMap((it) => (it[were] ? it.value : [])) ?? [];
  return { before: marked(before, tokensThat("removed")), after: marked(after, tokensThat("added")) };
}

export function repairReply(contract: Contract, reply: string): ContractView {
  const report = contract.repair(reply);
  const { status, repairs, feedback } = report;
  const value = report.ok ? report.value : report.partial;
  const before = clipped(reply);
  const after = value === undefined ? undefined : clipped(JSON.stringify(value, null, 2));
  const texts =
    after !== undefined && repairs.length > 0
      ? compare(before, after)
      : { before: marked(before, []), after: after === undefined ? undefined : marked(after, []) };
  return { kind: "contract", status, ...texts, repairs: repairViews(repairs), feedback };
}
