import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { anchor, compile, type Ruleset } from "../dist/index.js";
import { type Contender, compare, table } from "./measure.ts";
import { agent } from "./rules/agent.ts";
import { chart } from "./rules/chart.ts";
import { checked } from "./rules/checked.ts";
import { healthcare } from "./rules/healthcare.ts";
import { lineItems } from "./rules/line-items.ts";
import { manyRules } from "./rules/many-rules.ts";
import { moderation } from "./rules/moderation.ts";
import { reactor } from "./rules/reactor.ts";
import { trading } from "./rules/trading.ts";
import { type Check, type Data, ENGINES, type PEERS, VALIDATORS, type Workload } from "./rules/workload.ts";

let made = 0;

/** A function of its own for each contender, so that none of them is slowed by a call site that others share. */
const over = (proposals: readonly Data[], check: (proposal: Data, state: Data) => unknown, state?: Data): Contender =>
  new Function("all", "check", "state", `return (i) => check(all[i % ${proposals.length}], state); // ${made++}`)(
    proposals,
    check,
    state,
  );

const rulesetOf = (policy: string): Ruleset => Object.values(compile(policy).rulesets)[0] as Ruleset;

const WARM_UP_MS = 200;

function measure(workload: Workload) {
  const { name, state, proposals, handWritten, fields } = workload;
  const others = {
    handTyped: checked(handWritten, fields, true),
    handUntyped: checked(handWritten, fields, false),
    unchecked: handWritten,
    ...workload.peers(),
  };
  const { check, validate } = rulesetOf(workload.policy);
  const untyped = rulesetOf(workload.untyped).check;
  const anchored = anchor(state);
  for (const [tool, other] of Object.entries<Check>({ untyped: (each) => untyped(each, anchored), ...others })) {
    for (const proposal of proposals)
      assert.equal(other(proposal), check(proposal, anchored), `${name}: ${tool} disagrees`);
  }
  const times = compare(
    {
      typed: over(proposals, check, anchored),
      untyped: over(proposals, untyped, anchored),
      ...Object.fromEntries(Object.entries(others).map(([tool, run]) => [tool, over(proposals, run)])),
    } as Record<"typed" | "untyped" | keyof typeof others, Contender>,
    WARM_UP_MS,
  );

  const passing = proposals.filter((proposal) => check(proposal, anchored));
  const failing = proposals.filter((proposal) => !passing.includes(proposal));
  const states = [0, 1].map((version) => ({ ...state, version }));
  const paths = compare(
    {
      "validate, passing": over(passing, validate, anchored),
      "validate, failing": over(failing, validate, anchored),
      "check, plain state": over(proposals, check, state),
      "validate, plain state": over(proposals, validate, state),
      "validate, plain state that changes": (i) => validate(proposals[i % proposals.length], states[i % 2]),
    },
    WARM_UP_MS,
  );
  const best = (peers: readonly (typeof PEERS)[number][]): number => Math.min(...peers.map((peer) => times[peer]));
  return { name, times, paths, engine: best(ENGINES), validator: best(VALIDATORS) };
}

const wanted = process.argv.slice(2);
const results = [healthcare, trading, reactor, agent, moderation, manyRules, lineItems]
  .filter(({ name }) => wanted.length === 0 || wanted.includes(name))
  .map(measure);

console.log(
  table(
    ["ns per check", "typed", "by hand", "ratio", "untyped", "by hand", "ratio", "by hand, with no checks"],
    results.map(({ name, times: { typed, handTyped, untyped, handUntyped, unchecked } }) => [
      name,
      ...[typed, handTyped, typed / handTyped],
      ...[untyped, handUntyped, untyped / handUntyped],
      unchecked,
    ]),
  ),
);

console.log(
  table(
    ["ns per check", ...ENGINES, "best engine ÷ shieldlang", ...VALIDATORS, "best validator ÷ shieldlang"],
    results.map(({ name, times, engine, validator }) => [
      name,
      ...ENGINES.map((peer) => times[peer]),
      engine / times.typed,
      ...VALIDATORS.map((peer) => times[peer]),
      validator / times.typed,
    ]),
  ),
);
for (const kind of ["engine", "validator"] as const) {
  const logs = results.reduce((sum, result) => sum + Math.log(result[kind] / result.times.typed), 0);
  console.log(`Geometric mean against the best ${kind}: ${Math.exp(logs / results.length).toFixed(1)}\n`);
}

console.log(
  table(
    ["ns per call", ...Object.keys(results[0]?.paths ?? {})],
    results.map(({ name, paths }) => [name, ...Object.values(paths)]),
  ),
);

if (process.env.CHART) {
  const series = ["shieldlang", "hand-written", "best engine", "best validator"];
  const groups = results.map(({ name, times, engine, validator }) => ({
    name,
    times: [times.typed, times.handTyped, engine, validator],
  }));
  writeFileSync(process.env.CHART, chart("Time per check (shorter is better)", series, groups));
}
