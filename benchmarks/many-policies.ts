// One process that takes turns with many different policies, where no call site sees only one of them.
import { anchor, compile, type Ruleset } from "../dist/index.js";
import { compare, table } from "./measure.ts";
import { between, jsonLogic, parsed, proposals, v } from "./rules/workload.ts";

function tenant(n: number) {
  const [amount, kind, limit] = [`amount_${n}`, `kind_${n}`, `limit_${n}`];
  const state = parsed({ [limit]: 500 + n, blocked: ["x", "y", `z${n}`] });
  const { policy } = compile(`
    contract Request { ${amount}: number  ${kind}: string }
    ruleset policy(p: Request, s) {
      rule positive { require p.${amount} > 0 }
      rule capped { require p.${amount} * 1.2 <= s.${limit} }
      rule open { require p.${kind} not in s.blocked }
    }`).rulesets as { policy: Ruleset };
  const rules = [
    { ">": [v(`p.${amount}`), 0] },
    { "<=": [{ "*": [v(`p.${amount}`), 1.2] }, v(`s.${limit}`)] },
    { "!": { in: [v(`p.${kind}`), v("s.blocked")] } },
  ];
  const inputs = proposals(64, () => ({ [amount]: between(1, 400), [kind]: "a" }), [
    () => ({ [amount]: 900 }),
    () => ({ [kind]: "y" }),
  ]);
  return {
    policy,
    state: anchor(state),
    peer: jsonLogic(rules, state),
    byHand: new Function(
      "s",
      `return (p) => p.${amount} > 0 && p.${amount} * 1.2 <= s.${limit} && !s.blocked.includes(p.${kind});`,
    )(state),
    inputs,
    texts: inputs.map((input) => JSON.stringify(input)),
  };
}

const rows = [1, 100].map((count) => {
  const tenants = Array.from({ length: count }, (_, n) => tenant(n));
  const at = (i: number) => tenants[i % count] as (typeof tenants)[number];
  const input = (i: number): number => Math.floor(i / count) % 64;
  const times = compare(
    {
      peer: (i) => at(i).peer(at(i).inputs[input(i)]),
      byHand: (i) => at(i).byHand(at(i).inputs[input(i)]),
      check: (i) => at(i).policy.check(at(i).inputs[input(i)], at(i).state),
      validate: (i) => at(i).policy.validate(at(i).inputs[input(i)], at(i).state),
      guard: (i) => at(i).policy.guard(at(i).texts[input(i)], at(i).state),
      parse: (i) => JSON.parse(at(i).texts[input(i)] as string),
    },
    2000,
  );
  return [count, ...Object.values(times)];
});

console.log(
  table(
    [
      "Policies",
      "json-logic-engine (ns)",
      "by hand, with no checks",
      "check",
      "validate",
      "guard, from text",
      "`JSON.parse` of that text",
    ],
    rows,
  ),
);
