import { expect, test } from "vitest";
import { compile } from "../../src/index.ts";
import { declarationsOf, typeErrors } from "../support/types.ts";

const POLICY = `import { standard } from "shieldlang/rulesets/commands.shield"
  contract Refund { amount: number, sku: string }
  contract Order { total: number }
  extern fn in_stock(sku: string): bool
  extern fn new(default): int
  fn available(r: Refund) = in_stock(r.sku)
  ruleset small(r: Refund) { rule limit { require r.amount < 100 else confirm } }
  ruleset refunds(r: Refund, order: Order) {
    rule paid { require r.amount <= order.total }
    rule stocked { require available(r) }
    include small(r)
  }
  ruleset loose(p, state: Order | null) { rule odd { require new(p) > 0 } include standard(p.command) }
  commands team { rule a { when in_stock(cmd.program) deny } }
  agent desk(order: Order) { tool refund(r: Refund) { rule stocked { require available(r) } } }`;

test("a built module types its results, rule names, externs and state", () => {
  const consumer = `import { type Ruleset, type Verdict, attest, load } from "shieldlang";
    import { correctionLoop, toolGuard } from "shieldlang/llm";
    import { desk, loose, Refund, refunds, small, team } from "./policy.js";
    const order = { total: 1 };
    const r = refunds.guard("", order);
    if (r.valid) r.value.amount + r.repair.value.amount;
    if (r.decision !== "deny") r.value.amount;
    const { valid, value } = r;
    if (valid) value.amount;
    // @ts-expect-error
    if (!r.valid) r.value.amount;
    const report = Refund.repair("");
    if (report.ok) report.value.amount;
    // @ts-expect-error
    report.value.amount;

    r.failed.includes("paid") && r.failed.includes("small.limit") && r.failed.includes("Refund");
    loose.validate({}).failed.includes("standard.anything");
    // @ts-expect-error
    r.failed.includes("payed");
    // @ts-expect-error
    r.results.some(({ rule }) => rule === "limit");

    small.check({});
    // @ts-expect-error
    refunds.check({});
    const supplied = refunds.with({ externs: { in_stock: (sku) => sku.startsWith("A"), other: () => 1 } });
    // @ts-expect-error
    supplied.validate({});
    supplied.with({ externs: {} });
    loose.with({ externs: { new: (id: string) => id.length } });
    // @ts-expect-error
    refunds.with({ externs: {} });
    // @ts-expect-error
    refunds.with({ externs: { in_stock: async () => true } });
    // @ts-expect-error
    team.with({ externs: { in_stock: (sku: number) => sku > 0 } });
    // @ts-expect-error
    desk.with({ externs: { in_stock: () => "yes" } });
    await load<typeof import("./policy.js")>("p.shield", { externs: { in_stock: (sku) => sku === "", new: () => 1 } });
    // @ts-expect-error
    await load<typeof import("./policy.js")>("p.shield", { externs: { in_stock: () => 1, new: () => 1 } });

    const verdict = await toolGuard({ agent: desk, state: order }).admit("refund", {});
    if (verdict.decision !== "deny") verdict.value.amount;
    // @ts-expect-error
    verdict.failed.includes("stoked");

    const all: Ruleset[] = [refunds, small, loose, supplied];
    const plain: Verdict = r;
    toolGuard().wrap(refunds, (refund) => refund.amount);
    await attest(refunds, {}, order, "");
    const corrected = await correctionLoop({ ruleset: refunds, state: order, prompt: "", model: async () => "" });
    if (corrected.accepted) corrected.value.amount;`;
  expect(typeErrors(POLICY, consumer)).toBe("");
});

test("every name in a verdict is among those of its type", () => {
  const text =
    "ruleset a(p) { rule r { require p.x > 1 } include b(p.y) } ruleset b(q: { n: int }) { rule s { deny } }";
  const { a } = compile(text);
  const verdicts = [a.guard("{"), a.validate({ x: 0 }), a.validate({ x: 2, y: { n: 1 } }), a.validate({}, new Map())];
  const names = new Set(verdicts.flatMap(({ results }) => results.map(({ rule }) => rule)));
  const declared = /const \$a: .*/.exec(declarationsOf(text))?.[0];
  expect(names.size).toBe(5);
  for (const name of names) expect(declared).toContain(`"${name}"`);
});
