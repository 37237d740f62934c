// The built page in Chromium. `npm run check:playground` runs these.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { type Browser, chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { installChromium } from "../../scripts/runtimes/tools.ts";
import { siteFiles } from "../../src/author/playground/site.ts";
import { sketchOf } from "../../src/author/playground/sketch.ts";
import { scratch, shield } from "../support/index.ts";
import { startPlayground } from "./support.ts";

let browser: Browser;
let home = "";
const faults = [];

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: installChromium(), args: ["--disable-gpu", "--disable-quic"] });
  home = (await startPlayground()).url;
});
afterAll(() => browser.close());
afterEach(() => expect(faults.splice(0)).toEqual([]));

async function open(url = home, options = {}) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on(
    "request",
    (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
  );
  await page.goto(url);
  return page;
}

const linkTo = (fields) => `${home}#v1=${deflateRawSync(JSON.stringify(sketchOf(fields))).toString("base64url")}`;
const field = (page, name) => page.getByRole("textbox", { name, exact: true });
const texts = (page, selector) => expect.poll(() => page.locator(selector).allTextContents());
const verdict = (page) => texts(page, ".banner strong");
const choose = (page, label) => page.getByLabel("Examples").selectOption({ label });

async function write(page, name, text) {
  await field(page, name).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await field(page, "Policy").dispatchEvent("drop", { dataTransfer });
}

test("a ruleset's margin and feedback follow each edit", async () => {
  const page = await open();
  await verdict(page).toEqual(["deny"]);
  await texts(page, ".tint.deny").toEqual(["  rule within_order_total {"]);
  await texts(page, "pre.box").toEqual([expect.stringContaining("more than the 80 left")]);
  await write(page, "Proposal", '{"amount": 5, "reason": "late"}');
  await verdict(page).toEqual(["allow"]);
  expect(await page.locator(".margin .sign.passed").count()).toBe(2);
});

test("a contract marks its repairs, and a command policy the offending part", async () => {
  const page = await open();
  await choose(page, "Repair a reply");
  await texts(page, "pre del").toEqual(expect.arrayContaining(['"product_code"', '"2"']));
  await texts(page, "pre ins").toEqual(expect.arrayContaining(['"sku"', "2"]));
  await choose(page, "A release bot");
  await write(page, "Command", "npm test && terraform destroy; git log");
  await texts(page, "mark.deny").toEqual(["terraform destroy"]);
});

test("an agent shows a timeline, and takes a dropped transcript", async () => {
  const page = await open();
  await choose(page, "Prompt injection");
  await texts(page, ".chips .chip").toEqual(["trusts ann@example.com", "marks untrusted"]);
  const call = { id: "1", type: "function", function: { name: "delete_account", arguments: "{}" } };
  const messages = [
    { role: "user", content: "Hello" },
    { role: "assistant", tool_calls: [call] },
  ];
  await drop(page, "chat.json", `\uFEFF${JSON.stringify(messages, null, 2).replaceAll("\n", "\r\n")}`);
  await texts(page, ".call.deny header strong").toEqual(["delete_account"]);
  expect(await field(page, "Policy").textContent()).not.toContain("Hello");
});

test("a Claude Code session is judged as the hook would judge it", async () => {
  const page = await open();
  await choose(page, "A whole session");
  await verdict(page).toEqual(["4 calls"]);
  const records = [
    ["Edit", { file_path: "src/main.ts" }],
    ["Write", { file_path: "../.zshrc" }],
    ["WebFetch", { url: "file:///home/ann/.ssh/id_rsa" }],
    ["Bash", { command: "rm -rf /" }],
  ].map(([name, input], id) => ({
    type: "assistant",
    sessionId: "s",
    cwd: "/home/ann/app",
    message: { content: [{ type: "tool_use", id, name, input }] },
  }));
  await drop(page, "s.jsonl", records.map((record) => JSON.stringify(record)).join("\n"));
  await texts(page, ".call header strong").toEqual(["write", "write", "read", "shell"]);
  await texts(page, ".call header .chip").toEqual(["allow", "confirm", "confirm", "deny"]);
});

test("the editor has diagnostics, completion, hover and formatting, by keyboard", async () => {
  const page = await open(
    linkTo({ policy: "contract P {\n/// In `cents`, <b>net</b>.\namount:int}\nruleset r(p:P){rule a{require " }),
  );
  await field(page, "Policy").press("ControlOrMeta+End");
  await verdict(page).toEqual([expect.stringContaining("error")]);
  await page.keyboard.type("p.");
  await texts(page, ".cm-completionLabel").toContain("amount");
  await page.getByText("amount", { exact: true }).and(page.locator(".cm-completionLabel")).click();
  await page.keyboard.insertText(" > limit}}");
  await texts(page, ".cm-lintRange-error").toEqual(["limit"]);
  for (const _ of "nt > limit}}") await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("ControlOrMeta+i");
  await texts(page, ".hover").toEqual([expect.stringContaining("In cents, <b>net</b>.")]);
  await page.keyboard.press("Shift+Alt+F");
  await texts(page, ".policy .cm-line").toContain("  amount: int");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await texts(page, ":focus").toEqual([expect.stringContaining("Result")]);
});

test("a new line is indented", async () => {
  const page = await open(linkTo({ policy: "" }));
  await field(page, "Policy").pressSequentially("ruleset a(p) {\nrule b {\nrequire 1 < 2\n// why");
  await texts(page, ".policy .cm-line").toEqual([
    "ruleset a(p) {",
    "  rule b {",
    "    require 1 < 2",
    "    // why",
    "  }",
    "}",
  ]);
});

test("the arrow keys lead through the tests, the JavaScript and the schema", async () => {
  const page = await open();
  await page.getByRole("tab", { name: "Result" }).press("ArrowRight");
  await texts(page, ".banner").toEqual(["pass 4 tests passed, 0 failed"]);
  await texts(page, ".meter").toEqual([expect.stringContaining("2 of 2")]);
  await page.keyboard.press("ArrowRight");
  await texts(page, ".panel .cm-content").toEqual([expect.stringContaining('from "shieldlang/runtime"')]);
  await page.keyboard.press("ArrowRight");
  await texts(page, ".panel .cm-content").toEqual([expect.stringContaining('"minimum": 0.01')]);
});

test("a run that would not end can be stopped, and an edit replaces it", async () => {
  const policy = "ruleset slow(p) { rule r { require p.all(a => p.all(b => p.all(c => a + b + c >= 0))) } }";
  const huge = JSON.stringify(Array.from({ length: 20_000 }, (_, n) => n));
  const page = await open(linkTo({ policy, inputs: [{ kind: "ruleset", name: "slow", text: huge, context: "" }] }));
  await page.getByRole("button", { name: "Stop" }).click();
  await texts(page, ".banner").toEqual([expect.stringContaining("Stopped")]);
  await field(page, "Policy").press("Space");
  await page.getByRole("button", { name: "Stop" }).waitFor();
  await write(page, "Proposal", "[1]");
  await verdict(page).toEqual(["allow"]);
});

test("a reload, a link and the Back button all keep an edit", async () => {
  const page = await open();
  await write(page, "Proposal", '{"amount": 5, "reason": "late", "note": "é🙂"}');
  await page.reload();
  await verdict(page).toEqual(["allow"]);
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const other = await open(await page.evaluate(() => navigator.clipboard.readText()));
  expect(await field(other, "Proposal").textContent()).toContain("é🙂");
  await choose(page, "Trading");
  await verdict(page).toEqual(["deny"]);
  await page.goBack();
  await verdict(page).toEqual(["allow"]);
});

test("a transcript that is too long for a link still outlasts a reload", async () => {
  const page = await open();
  await choose(page, "Prompt injection");
  await verdict(page).toEqual(["5 calls"]);
  const noise = () => Array.from({ length: 20 }, () => crypto.randomUUID()).join();
  const steps = Array.from({ length: 8000 }, () => ({ tool: "get_order", result: noise() }));
  await drop(page, "long.ndjson", steps.map((step) => JSON.stringify({ steps: [step] })).join("\n"));
  await verdict(page).toEqual(["8000 calls"]);
  await page.getByRole("button", { name: "Copy link" }).click();
  await texts(page, ".notice").toEqual([expect.stringContaining("too long for a link")]);
  await page.reload();
  await verdict(page).toEqual(["8000 calls"]);
});

test("a damaged link says so, and shows an example", async () => {
  const page = await open(linkTo({ policy: "contract A { a: int }" }).slice(0, -9));
  await texts(page, ".notice").toEqual([expect.stringContaining("damaged")]);
  await verdict(page).toEqual(["deny"]);
});

test("text from a link stays text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const policy = `agent a { tool "*"(call) { rule r { require false else "${markup}" } after { trusts result } } }`;
  const steps = [{ user: `${markup}\u202e` }, { tool: markup, arguments: { [markup]: 1 }, result: markup }];
  const input = { kind: "agent", name: "a", text: JSON.stringify({ steps }), context: "" };
  const page = await open(linkTo({ path: markup, policy, inputs: [input] }));
  await texts(page, ".call header strong").toEqual([markup]);
  expect(await page.locator(".timeline").textContent()).not.toContain("\u202e");
  expect(await page.locator("main img:not(.cm-widgetBuffer)").count()).toBe(0);
});

test("no view is wider than a phone, and the theme follows the system until it is switched", async () => {
  const page = await open(home, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  await verdict(page).toHaveLength(1);
  for (const label of await page.locator("optgroup option").allTextContents()) {
    await choose(page, label);
    await verdict(page).toHaveLength(1);
    const overflows = (parts) => parts.some((part) => part.scrollWidth > part.clientWidth);
    expect(await page.locator("html, .panel").evaluateAll(overflows), label).toBe(false);
  }
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).toBe("rgb(15, 17, 22)");
  await page.getByLabel("Switch between light and dark").click();
  await page.reload();
  expect(await background()).toBe("rgb(246, 247, 249)");
});

test("a user's file runs with its JSON Schema and YAML, from any folder of a static host", async () => {
  const cwd = scratch({
    "policy.shield": `contract Order from "./order.yaml"\ntest "fits" { expect Order({ n: 4 }).ok }`,
    "order.yaml": "type: object\nproperties:\n  'n': { type: integer, multipleOf: 2 }\n",
  });
  expect(shield(["playground", "policy.shield", "--out", "site"], { cwd }).status).toBe(0);
  const server = createServer(({ url }, response) => {
    const name = url.endsWith("/") ? "index.html" : basename(url);
    response.setHeader("Content-Type", siteFiles("policy.shield").get(name));
    response.end(readFileSync(join(cwd, "site", name)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const served = await startPlayground(["policy.shield", "--no-open"], { cwd });
  for (const url of [`http://127.0.0.1:${server.address().port}/docs/try/`, served.url]) {
    const page = await open(url);
    await verdict(page).toEqual(["valid"]);
    await write(page, "Reply", '{"n": 3}');
    await verdict(page).toEqual(["failed"]);
  }
});
