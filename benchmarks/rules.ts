import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { anchor, compile, type Ruleset } from "../dist/index.js";
import { type Contender, compare, table } from "./measure.ts";
import { agent } from "./rules/agent.ts";
import { chart } from "./rules/chart.ts";
import { healthcare } from "./rules/healthcare.ts";
import { lineItems } from "./rules/line-items.ts";
import { manyRules } from "./rules/many-rules.ts";
import { moderation } from "./rules/moderation.ts";
import { reactor } from "./rules/reactor.ts";
import { trading } from "./rules/trading.ts";
import { type Check, type Data, PEERS, type Workload } from "./rules/workload.ts";

let made = 0;

/** A function of its own for each contender, so that none of them is slowed by a call site that others share. */
const over = (proposals: readonly Data[], check: (proposal: Data, state: Data) => unknown, state?: Data): Contender =>
  new Function("all", "check", "state", `return (i) => check(all[i % ${proposals.length}], state); // ${made++}`)(
    proposals,
    check,
    state,
  );

function measure({ name, policy, state, proposals, handWritten, peers: setUp }: Workload) {
  const peers = setUp();
  const { check, validate } = Object.values(compile(policy).rulesets)[0] as Ruleset;
  const anchored = anchor(state);
  for (const [tool, other] of Object.entries<Check>({ handWritten, ...peers })) {
    for (const proposal of proposals)
      assert.equal(other(proposal), check(proposal, anchored), `${name}: ${tool} disagrees`);
  }
  const passing = proposals.filter((proposal) => check(proposal, anchored));
  const failing = proposals.filter((proposal) => !passing.includes(proposal));
  const peerTimes = compare({
    check: over(proposals, check, anchored),
    handWritten: over(proposals, handWritten),
    ...Object.fromEntries(Object.entries(peers).map(([peer, run]) => [peer, over(proposals, run)])),
  });
  const { check: ours, handWritten: limit, ...others } = peerTimes;
  const paths = compare({
    check: over(passing, check, anchored),
    validate: over(passing, validate, anchored),
    refuse: over(failing, validate, anchored),
    plainCheck: over(proposals, check, state),
    plainValidate: over(proposals, validate, state),
  });
  const peerNs = Object.values<number>(others);
  return { name, ours, limit, peerNs, lead: Math.min(...peerNs) / ours, paths };
}

const wanted = process.argv.slice(2);
const results = [healthcare, trading, reactor, agent, moderation, manyRules, lineItems]
  .filter(({ name }) => wanted.length === 0 || wanted.includes(name))
  .map(measure);
const meanLead = Math.exp(results.reduce((sum, { lead }) => sum + Math.log(lead), 0) / results.length);

console.log(
  table(
    ["ns per check", "shieldlang", "hand-written", ...PEERS, "best peer ÷ shieldlang"],
    results.map(({ name, ours, limit, peerNs, lead }) => [name, ours, limit, ...peerNs, lead]),
  ),
);
console.log(`Geometric mean of the last column: ${meanLead.toFixed(1)}\n`);
console.log(
  table(
    [
      "ns per call",
      "check, passing",
      "validate, passing",
      "validate, failing",
      "check, plain state",
      "validate, plain state",
    ],
    results.map(({ name, paths }) => [name, ...Object.values(paths)]),
  ),
);

if (process.env.CHART) {
  const groups = results.map(({ name, ours, limit, peerNs }) => ({ name, times: [ours, limit, Math.min(...peerNs)] }));
  writeFileSync(
    process.env.CHART,
    chart("Time per check (shorter is better)", ["shieldlang", "hand-written", "best peer"], groups),
  );
}
