import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eachMapping, TraceMap } from "@jridgewell/trace-mapping";
import * as esbuild from "esbuild";
import { rollup } from "rollup";
import * as vite from "vite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import webpack from "webpack";
import { shield } from "../../src/build/plugin.ts";
import { LIMITED, LIMITS, MISSPELT, SPENDING } from "../cli/policies.ts";
import { ROOT } from "../support/index.ts";
import { project } from "./project.ts";

const FILES = {
  "main.js": 'import { limited } from "./p.shield"; console.log(limited.validate({ cost: 6 }).decision);',
  "p.shield": LIMITED,
  "limits.shield": LIMITS(5),
};

const node = (cwd: string, ...args: string[]): string =>
  execFileSync(process.execPath, args, { cwd, encoding: "utf8", stdio: "pipe" });

const esbuildOptions = (folder: string): esbuild.BuildOptions => ({
  absWorkingDir: folder,
  entryPoints: ["main.js"],
  outdir: "out",
  format: "esm",
  bundle: true,
  sourcemap: true,
  logLevel: "silent",
  plugins: [shield.esbuild()],
});

const webpackOptions = (folder: string): webpack.Configuration => ({
  context: folder,
  entry: "./main.js",
  mode: "none",
  devtool: "source-map",
  output: { path: join(folder, "out") },
  plugins: [shield.webpack()],
});

/** Each bundles main.js to out/main.js with a source map, or throws what the bundler reported. */
const BUNDLERS: Record<string, (folder: string) => Promise<unknown>> = {
  esbuild: (folder) => esbuild.build(esbuildOptions(folder)),
  async rollup(folder) {
    const bundle = await rollup({
      input: join(folder, "main.js"),
      external: ["shieldlang/runtime"],
      plugins: [shield.rollup()],
    });
    expect(bundle.watchFiles).toContain(join(folder, "limits.shield"));
    await bundle.write({ dir: join(folder, "out"), sourcemap: true });
  },
  vite: (root) =>
    vite.build({
      root,
      logLevel: "silent",
      plugins: [shield.vite()],
      build: { outDir: "out", sourcemap: true, lib: { entry: "main.js", formats: ["es"], fileName: "main" } },
    }),
  webpack: (folder) =>
    new Promise((resolve, reject) => {
      webpack(webpackOptions(folder), (error, stats) =>
        error || stats?.hasErrors() ? reject(error ?? new Error(stats?.toString("errors-only"))) : resolve(stats),
      );
    }),
};

describe.each(Object.entries(BUNDLERS))("%s", (_name, bundle) => {
  test("bundles a policy, with a map back to its rule", async () => {
    const folder = project(FILES);
    await bundle(folder);
    expect(node(folder, "out/main.js")).toBe("deny\n");
    const lines = new Set<number | null>();
    eachMapping(new TraceMap(readFileSync(join(folder, "out/main.js.map"), "utf8")), ({ source, originalLine }) => {
      if (source?.endsWith("p.shield")) lines.add(originalLine);
    });
    expect(lines).toContain(3);
  });

  test("reports a compile error with its place", async () => {
    await expect(bundle(project({ ...FILES, "p.shield": MISSPELT }))).rejects.toThrow(
      /p\.shield[ :(]+3:32.*cots|cots.*p\.shield[ :(]+3:3[23]/s,
    );
  });
});

describe("a change to an imported file is picked up, even after an error", () => {
  async function expectRebuilds(folder: string, built: ReturnType<typeof vi.fn>): Promise<void> {
    const decides = (decision: string) =>
      vi.waitFor(() => expect(node(folder, "out/main.js")).toBe(decision), { timeout: 30_000, interval: 300 });
    await vi.waitFor(() => expect(built).toHaveBeenCalledWith(true), { timeout: 30_000 });
    writeFileSync(join(folder, "limits.shield"), "const LIMIT =");
    await vi.waitFor(() => expect(built).toHaveBeenCalledWith(false), { timeout: 30_000 });
    writeFileSync(join(folder, "limits.shield"), LIMITS(7));
    await decides("allow\n");
  }

  test("esbuild", async () => {
    const [folder, built] = [project(FILES), vi.fn()];
    const report: esbuild.Plugin = {
      name: "report",
      setup: (build) => build.onEnd(({ errors }) => void built(errors.length === 0)),
    };
    const context = await esbuild.context({ ...esbuildOptions(folder), plugins: [shield.esbuild(), report] });
    onTestFinished(() => context.dispose());
    await context.watch();
    await expectRebuilds(folder, built);
  });

  test("webpack", async () => {
    const [folder, built] = [project(FILES), vi.fn()];
    const watching = webpack(webpackOptions(folder)).watch({}, (_error, stats) => built(!stats?.hasErrors()));
    onTestFinished(() => new Promise((closed) => watching?.close(() => closed())));
    await expectRebuilds(folder, built);
  });

  test("vite's development server", async () => {
    const root = project({ ...FILES });
    const server = await vite.createServer({
      root,
      logLevel: "silent",
      plugins: [shield.vite()],
      server: { middlewareMode: true, ws: false },
      optimizeDeps: { noDiscovery: true },
    });
    onTestFinished(() => server.close());
    const code = async () => (await server.transformRequest("/p.shield"))?.code;
    expect(await code()).not.toContain("777");
    await vi.waitFor(
      async () => {
        writeFileSync(join(root, "limits.shield"), LIMITS(777));
        expect(await code()).toContain("777");
      },
      { timeout: 30_000, interval: 300 },
    );
  });
});

test("Vitest imports a policy, and TypeScript knows its types", () => {
  const folder = project({
    "p.shield": SPENDING,
    "vitest.config.js":
      'import { shield } from "shieldlang/plugin"; export default { plugins: [shield.vite()], test: { globals: true } };',
    "p.test.js":
      'import { spending } from "./p.shield"; test("allows", () => expect(spending.check({ cost: 1 }, { budget: 2 })).toBe(true));',
    "typed.ts": `import { spending } from "./p.shield";
      export const cost: number | undefined = spending.guard("").value?.cost;
      // @ts-expect-error
      spending.guard("").value?.price;`,
  });
  expect(node(folder, join(ROOT, "node_modules/vitest/vitest.mjs"), "run")).toMatch(/1 passed/);
  const tsc = [
    join(ROOT, "node_modules/typescript/bin/tsc"),
    "typed.ts",
    "--noEmit",
    "--strict",
    "--module",
    "preserve",
  ];
  expect(node(folder, ...tsc)).toBe("");
});
