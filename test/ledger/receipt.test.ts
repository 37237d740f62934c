import { execFileSync, spawnSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { attest, receiptProblem, verifyReceipt } from "../../runtime/ledger/receipt.ts";
import { anchor } from "../../runtime/values/index.ts";
import { compile } from "../../src/library/compile.ts";
import { ROOT, scratch, shield } from "../support/index.ts";

const fixture = (name: string): string => readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");

const SOURCE = `contract Order { amount: number }
ruleset limit(proposal: Order, state) { rule small { require proposal.amount <= state.max } }`;
const ruleset = compile(SOURCE).limit as ReturnType<typeof compile>[string];
const inputs = { ruleset, proposal: { amount: 5 }, state: { max: 10 } };

const keys = generateKeyPairSync("ed25519");
const privatePem = keys.privateKey.export({ type: "pkcs8", format: "pem" }) as string;
const publicPem = keys.publicKey.export({ type: "spki", format: "pem" }) as string;
const receipt = await attest(ruleset, inputs.proposal, inputs.state, privatePem);

test("a receipt states what was judged", async () => {
  expect(receipt).toMatchObject({
    ruleset: "limit",
    decision: "allow",
    policyHash: ruleset.policyHash,
    stateHash: anchor(inputs.state).hash,
    proposalHash: anchor(inputs.proposal).hash,
  });
  expect(await verifyReceipt(JSON.parse(JSON.stringify(receipt)), publicPem, inputs)).toBe(true);
  expect((await attest(ruleset, { amount: 50 }, inputs.state, privatePem)).decision).toBe("deny");
});

test("the proposal is read once, so the one that is hashed is the one that was judged", async () => {
  let amount = 0;
  const shifting = {
    get amount() {
      amount += 10;
      return amount;
    },
  };
  const signed = await attest(ruleset, shifting, inputs.state, privatePem);
  expect(await verifyReceipt(signed, publicPem, { ...inputs, proposal: { amount: 10 } })).toBe(true);
});

test.each([...Object.keys(receipt), "extra"])("changing %s spoils it", async (field) => {
  expect(await verifyReceipt({ ...receipt, [field]: "deny" }, publicPem)).toBe(false);
});

test.each([null, "receipt", [], {}])("%j is not a receipt", async (value) => {
  expect(await receiptProblem(value, publicPem)).toContain("not a shieldlang receipt");
});

test("another key, policy, proposal or state does not fit", async () => {
  const other = compile(SOURCE.replace("<=", "<")).limit as typeof ruleset;
  expect(await receiptProblem(receipt, generateKeyPairSync("ed25519").publicKey)).toContain("another key");
  expect(await receiptProblem(receipt, publicPem, { ...inputs, ruleset: other })).toContain("policyHash");
  expect(await receiptProblem(receipt, publicPem, { ...inputs, proposal: { amount: 6 } })).toContain("proposalHash");
  expect(await receiptProblem(receipt, publicPem, { ...inputs, state: { max: 11 } })).toContain("stateHash");
  await expect(verifyReceipt(receipt, publicPem, ruleset as never)).rejects.toThrow("needs a ruleset");
});

test("keys come as text, bytes, KeyObjects or CryptoKeys", async () => {
  const webKey = await crypto.subtle.importKey(
    "spki",
    keys.publicKey.export({ type: "spki", format: "der" }),
    "Ed25519",
    false,
    ["verify"],
  );
  for (const key of [`\ufeff${publicPem.replaceAll("\n", "\r\n")}`, Buffer.from(publicPem), keys.publicKey, webKey]) {
    expect(await verifyReceipt(receipt, key)).toBe(true);
  }
  expect(await attest(ruleset, inputs.proposal, inputs.state, keys.privateKey)).toEqual(receipt);
  await expect(attest(ruleset, {}, {}, publicPem)).rejects.toThrow("not an Ed25519 key");
});

test("the version 1 sample verifies", async () => {
  expect(await verifyReceipt(JSON.parse(fixture("receipt-v1.json")), fixture("receipt-v1.pub"))).toBe(true);
});

const hasTools = spawnSync("bash", ["-c", "type jq openssl"]).status === 0;

test.runIf(hasTools)("the manual's commands verify a receipt with openssl", () => {
  const script =
    /```sh\n([^`]*openssl pkeyutl[^`]*)```/.exec(readFileSync(join(ROOT, "docs/ledger.md"), "utf8"))?.[1] ?? "false";
  const folderWith = (content: object): string =>
    scratch({ "receipt.json": JSON.stringify(content, null, 2), "shield.pub": publicPem });
  expect(execFileSync("bash", ["-ec", script], { cwd: folderWith(receipt), encoding: "utf8" })).toContain(
    "Signature Verified",
  );
  expect(spawnSync("bash", ["-ec", script], { cwd: folderWith({ ...receipt, decision: "deny" }) }).status).toBe(1);
});

describe("on the command line", () => {
  const cwd = scratch({
    "p.shield": SOURCE,
    "order.txt": "```json\n{amount: '5'}\n```",
    "other.json": '{"amount":6}',
    "state.json": '{"max":10}',
  });
  const verify = (...args: string[]) => shield(["verify", "signed.json", "--key", "shield.pub", ...args], { cwd });

  test("keygen writes a private key, and never over another", () => {
    expect(shield(["keygen"], { cwd }).status).toBe(0);
    expect(statSync(join(cwd, "shield.key")).mode & 0o777).toBe(0o600);
    expect(shield(["keygen"], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining("already exists") });
  });

  test("what eval signs verifies, with the inputs that it was given", () => {
    const signed = shield(
      ["eval", "p.shield", "--proposal", "order.txt", "--state", "state.json", "--sign", "shield.key", "--json"],
      { cwd },
    );
    writeFileSync(join(cwd, "signed.json"), signed.stdout);
    expect(verify().stdout).toContain("valid: limit decided allow");
    expect(verify("--policy", "p.shield", "--proposal", "order.txt", "--state", "state.json").stdout).toContain(
      "judged again",
    );
    expect(verify("--policy", "p.shield", "--proposal", "other.json", "--state", "state.json").status).toBe(1);
    expect(verify("--state", "state.json").status).toBe(2);

    writeFileSync(join(cwd, "signed.json"), JSON.stringify({ ...JSON.parse(signed.stdout), value: { amount: 500 } }));
    expect(verify()).toMatchObject({ status: 1, stdout: expect.stringContaining("another value") });
  });

  test.each(['The order is {"amount": 5}, as asked.', '```json\n{"amount": 5}\n```\nLet me know!'])(
    "a receipt for what repair once took from %j still verifies",
    (reply) => {
      const signed = shield(["eval", "p.shield", "--proposal", "-", "--state", "state.json", "--sign", "shield.key"], {
        cwd,
        input: '{"amount": 5}',
      });
      writeFileSync(join(cwd, "signed.json"), signed.stdout);
      const statuses = [reply, reply.replace("5", "6")].map((text) => {
        writeFileSync(join(cwd, "reply.txt"), text);
        return verify("--policy", "p.shield", "--proposal", "reply.txt", "--state", "state.json").status;
      });
      expect(statuses).toEqual([0, 1]);
    },
  );
});
