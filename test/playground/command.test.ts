import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Engine } from "../../src/author/playground/engine/engine.ts";
import { scratch, shield } from "../support/index.ts";
import { startPlayground } from "./support.ts";

const PROJECT = {
  "app/policy.shield": `\uFEFFimport { LIMIT } from "../lib/limits.shield"\r
ruleset spend(proposal) { rule cap { require proposal.amount <= LIMIT } }\r
test "small" { expect spend(json("./small.json")).valid }\r\n`,
  "app/small.json": '{ "amount": 5 }',
  "app/unrelated.json": "{}",
  "lib/limits.shield": "const LIMIT = 10\n",
};

const firstSketch = async (url) => (await (await fetch(`${url}examples.json`)).json())[0].sketch;

test("it serves its own files on loopback, and nothing else", async () => {
  const { url, child } = await startPlayground();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(await (await fetch(url)).text()).toContain("<title>shieldlang playground</title>");
  for (const name of ["package.json", "..%2Fcli.cjs", "constructor"])
    expect((await fetch(url + name)).status).toBe(404);
  expect((await fetch(url, { method: "POST" })).status).toBe(405);
  const [response] = await once(get(url, { headers: { Host: "other.example" } }), "response");
  expect(response.statusCode).toBe(403);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("a file comes with what it reads and no absolute path, and is read again on each load", async () => {
  const cwd = scratch(PROJECT);
  const { url } = await startPlayground(["app/policy.shield", "--no-open"], { cwd });
  const sketch = await firstSketch(url);
  expect(Object.keys(sketch.files)).toEqual(["../lib/limits.shield", "small.json"]);
  expect(JSON.stringify(sketch)).not.toContain(cwd);
  expect(new Engine().run(sketch)).toMatchObject({ diagnostics: [], view: { decision: "allow" } });
  writeFileSync(join(cwd, "app/policy.shield"), "ruleset {");
  expect((await firstSketch(url)).policy).toBe("ruleset {");
});

test.runIf(process.platform === "linux")("it opens a browser", async () => {
  const bin = scratch({ "xdg-open": '#!/bin/sh\nprintf %s "$1" > opened\n' });
  chmodSync(join(bin, "xdg-open"), 0o755);
  const { url } = await startPlayground([], { cwd: bin, env: { PATH: bin } });
  const opened = join(bin, "opened");
  await expect.poll(() => existsSync(opened) && readFileSync(opened, "utf8"), { timeout: 20_000 }).toBe(url);
});

test("a missing file, a bad port and a port in use are named", async () => {
  const { port } = new URL((await startPlayground()).url);
  for (const [args, cause] of [
    [["none.shield"], "cannot read none.shield"],
    [["--port", "http"], "whole number"],
    [["--port", port], "already in use"],
  ]) {
    expect(shield(["playground", "--no-open", ...args])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(cause),
    });
  }
});

test("--out writes a site of under 600 KB gzipped", () => {
  const site = join(scratch(), "site");
  expect(shield(["playground", "--out", site]).status).toBe(0);
  const names = readdirSync(site);
  expect(names).toEqual(expect.arrayContaining(["index.html", "worker.js", "LICENSES.txt"]));
  const size = names.reduce((sum, name) => sum + gzipSync(readFileSync(join(site, name))).length, 0);
  expect(size).toBeLessThan(600_000);
});

test("--out replaces an earlier playground, and no other site", () => {
  const cwd = scratch({ "mine/main.js": "mine" });
  expect(shield(["playground", "--out", "mine"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("already exists"),
  });
  expect(readdirSync(join(cwd, "mine"))).toEqual(["main.js"]);
  for (const _ of [1, 2]) expect(shield(["playground", "--out", "site"], { cwd }).status).toBe(0);
});
