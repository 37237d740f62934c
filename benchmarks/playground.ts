// The playground in Chromium: what it downloads, and the time from a key to the result's layout.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { chromium, type Page } from "playwright-core";
import { installChromium } from "../scripts/runtimes/tools.ts";
import { EXAMPLES } from "../src/author/playground/examples/index.ts";
import { HOST, servePlayground } from "../src/author/playground/server.ts";
import { siteFile, siteFiles } from "../src/author/playground/site.ts";
import { median, table } from "./measure.ts";

const KEYS = 15;

/** The page renders before the next task, so the reply to a run is timed from there. */
const STOPWATCH = `
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  window.Worker = class extends Worker {
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => data.answer?.diagnostics && setTimeout(() => {
        document.body.offsetHeight;
        window.report?.(performance.now() - pressed);
      }));
    }
  };`;

/** The median and the worst. */
async function timeKeys(page: Page, editor: string): Promise<string> {
  await page.locator(`${editor} .cm-content`).first().press("ControlOrMeta+End");
  const times: number[] = [];
  while (times.length < KEYS) {
    await page.evaluate("void (window.took = new Promise((resolve) => (window.report = resolve)))");
    await page.keyboard.press("Space");
    times.push(await page.evaluate("window.took"));
  }
  return [median(times), Math.max(...times)].map((time) => time.toFixed(0)).join(" / ");
}

const bytes = [...siteFiles(undefined).keys()].reduce(
  (sum, name) => sum + gzipSync(siteFile(name, undefined)).length,
  0,
);
console.log(`The site is ${(bytes / 1000).toFixed(0)} KB gzipped.\n`);

const server = await servePlayground(0, undefined);
const browser = await chromium.launch({ executablePath: installChromium(), args: ["--disable-gpu"] });
try {
  const page = await browser.newPage();
  await page.addInitScript(STOPWATCH);
  await page.goto(`http://${HOST}:${(server.address() as AddressInfo).port}/`);
  const rows: string[][] = [];
  for (const { title } of EXAMPLES) {
    await page.getByLabel("Examples").selectOption({ label: title });
    await page.locator(".tabs .chip").waitFor();
    rows.push([title, await timeKeys(page, ".inputs"), await timeKeys(page, ".policy")]);
  }
  console.log(table(["Example", "Input, ms (median / worst)", "Policy, ms (median / worst)"], rows));
} finally {
  await browser.close();
  await once(server.close(), "close");
}
