import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { emitDeclarations } from "../../compiler/emit/declarations.ts";
import { compileProgram } from "../../compiler/index.ts";
import { shippedResolver } from "../../src/system/resolver.ts";
import { ROOT, scratch } from "../support/index.ts";

const POLICY = `
/// An order. */ declare const forged: 1; /*
/// It may have parts.
contract Order {
  /// How many.
  count: int = 1
  "first name"?: string | null
  tags: ("a" | "\\"; forged")[]
  parts?: Order[]
  prices: map<number>
}
contract class { new: bool  ... }
contract OrderInput { nothing: {} }
ruleset delete(proposal: Order, state: { cap: number = 5 }) { rule under { require proposal.count <= state.cap } }
ruleset shield(proposal) { rule any { require proposal.ok } }
`;

const CONSUMER = `
import { class as Class, Order, delete as remove, rulesets } from "./policy.js";
const count: number | undefined = remove.guard("", {}).value?.count;
const report = Order.repair("");
const repaired: Order | false = report.ok && report.value;
const given: unknown = 1;
if (Class.is(given)) given.new satisfies boolean;
// @ts-expect-error: a default may still be absent
if (Order.is(given)) given.count satisfies number;
// @ts-expect-error: the state is typed
rulesets.delete.check({}, { cap: "5" });
// @ts-expect-error: a contract is not a ruleset
rulesets.Order;
`;

const declarations = emitDeclarations(compileProgram({ path: "policy.shield", text: POLICY }, shippedResolver).program);

test("declarations read well", async () => {
  await expect(declarations).toMatchFileSnapshot("fixtures/policy.d.ts.snap");
});

test("a strict consumer type-checks against them", () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: "preserve",
    target: "es2023",
    allowImportingTsExtensions: true,
    types: ["node"],
    typeRoots: [join(ROOT, "node_modules/@types")],
    paths: { "shieldlang/runtime": [join(ROOT, "runtime/index.ts")] },
  };
  const folder = scratch({
    "policy.d.ts": declarations,
    "use.ts": CONSUMER,
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  });
  const { stdout, status } = spawnSync(
    process.execPath,
    [join(ROOT, "node_modules/typescript/bin/tsc"), "-p", folder],
    { encoding: "utf8" },
  );
  expect([stdout, status]).toEqual(["", 0]);
});
