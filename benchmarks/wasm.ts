// A built .wasm: its size, its time per call beside OPA's, and its memory. Needs `opa` on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { anchor, loadWasm } from "../dist/wasm.js";
import { compileModule, Instance } from "../src/build/wasm/instance.ts";
import { compare, table } from "./measure.ts";
import { healthcare } from "./rules/healthcare.ts";
import { buildOpa } from "./wasm/opa.ts";

const folder = mkdtempSync(join(tmpdir(), "shield-wasm-"));

function build(policy: string, ...flags: string[]): Uint8Array {
  const shield = join(import.meta.dirname, "../dist/shield.cjs");
  const args = ["build", `${policy}.shield`, "--target=wasm", "-o", folder, "--json", ...flags];
  return readFileSync(JSON.parse(execFileSync(process.execPath, [shield, ...args], { encoding: "utf8" })).files[0]);
}

const { state, proposals } = healthcare;
const modules = {
  "healthcare example": build("shieldlang/rulesets/examples/healthcare"),
  "healthcare example, `--no-repair`": build("shieldlang/rulesets/examples/healthcare", "--no-repair"),
  "standard command policy": build("shieldlang/rulesets/commands"),
  "support agent": build("shieldlang/rulesets/examples/support"),
};
writeFileSync(join(folder, "one.shield"), "ruleset dosing(p, s) { rule max { require p.dose_mg <= s.max_dose_mg } }");
const oneRule = new Instance(await compileModule(build(join(folder, "one"))));
const opa = await buildOpa(folder, state).finally(() => rmSync(folder, { recursive: true }));

const rows: (string | number)[][] = [];
for (const [name, bytes] of Object.entries(modules)) {
  const module = await compileModule(bytes);
  rows.push([name, bytes.length / 1000, compare({ start: () => new Instance(module) }).start / 1e6]);
}
console.log(table(["Module", "Size (KB)", "New instance (ms)"], rows));

const { dosing } = await loadWasm<"dosing">(modules["healthcare example"]);
const { standard } = await loadWasm<"standard">(modules["standard command policy"]);
const raw = new Instance(await compileModule(modules["healthcare example"]));
for (const instance of [raw, oneRule]) instance.call(JSON.stringify({ call: "anchor", state }));
const patient = anchor(state);
const proposal = (iteration: number): unknown => proposals[iteration % proposals.length];
const texts = proposals.map((input) => JSON.stringify(input));
const text = (iteration: number): string => texts[iteration % texts.length] as string;
const requests = proposals.map((input) => JSON.stringify({ call: "dosing.check", input, anchor: 1 }));
assert.deepEqual(
  proposals.map((input) => dosing.check(input, patient)),
  texts.map((input) => JSON.parse(opa(input))[0].result),
);

const times = compare({
  "OPA, text to text": (i) => opa(text(i)),
  "One rule's `check`, text to text": (i) => oneRule.call(requests[i % requests.length] as string),
  "`check`, text to text": (i) => raw.call(requests[i % requests.length] as string),
  "OPA, value to value": (i) => JSON.parse(opa(JSON.stringify(proposal(i))))[0].result,
  "`check`, value to value": (i) => dosing.check(proposal(i), patient),
  "`check`, plain state": (i) => dosing.check(proposal(i), state),
  "`validate`": (i) => dosing.validate(proposal(i), patient),
  "`validate`, plain state": (i) => dosing.validate(proposal(i), state),
  "`guard`, from text": (i) => dosing.guard(text(i), patient),
  "`decide`": () => standard.decide("git add -A && git commit -m 'Add a retry'"),
});
const peer = (name: string): number => times[name.endsWith("to text") ? "OPA, text to text" : "OPA, value to value"];
console.log(
  table(
    ["Call", "µs", "Times OPA's"],
    Object.entries(times).map(([name, time]) => [name, time / 1000, /check.* to /.test(name) ? time / peer(name) : ""]),
  ),
);

const orders = Array.from({ length: 10_000 }, (_, n) => ({
  id: `order-${n}`,
  total: n + 0.25,
  customer: { name: `Customer ${n}`, city: "Zürich" },
  tags: ["paid", "sent"],
}));
const large = JSON.stringify({ call: "anchor", state: { orders } });
const release = (reply: string) => oneRule.call(`{"call":"release","anchor":${JSON.parse(reply).result.anchor}}`);
const loading = compare({ load: () => release(oneRule.call(large)) }).load;
console.log(table(["State (MB)", "Anchoring (ms for each MB)"], [[large.length / 1e6, loading / large.length]]));

const memory: (string | number)[][] = [];
for (let calls = 1; calls <= 1_000_000; calls++) {
  const call = calls % 10 === 0 ? "dosing.guard" : "dosing.validate";
  raw.call(JSON.stringify({ call, input: proposal(calls), anchor: 1 }));
  if (calls === 1000 || calls % 500_000 === 0) memory.push([calls, raw.memoryBytes / 1024]);
}
console.log(table(["Calls", "Memory (KiB)"], memory));
