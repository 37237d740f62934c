import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Plugin } from "esbuild";
import { globSync } from "tinyglobby";
import { asModule, emitModule } from "../../compiler/emit/index.ts";
import { compileProgram } from "../../compiler/index.ts";
import { compileCoding } from "../../src/enforce/policy/compile-policy.ts";
import { fileResolver, readSource } from "../../src/system/resolver.ts";
import { SHIPPED } from "../../src/system/shipped.ts";
import { version } from "../../src/system/version.ts";

function compileStandard(): string {
  const { program } = compileProgram(readSource("shieldlang/rulesets/commands.shield"), fileResolver);
  return asModule(emitModule(program)).code;
}

function hashSources(): string {
  const paths = globSync(["{grammar,compiler,runtime,src,rulesets}/**", "package-lock.json"]).sort();
  return hash("sha256", JSON.stringify(paths.map((path) => [path, readFileSync(path, "utf8")])));
}

/** Builds each of these files as if it had the given text. */
export const substitute = (texts: Readonly<Record<string, string>>): Plugin => ({
  name: "substitute",
  setup(build) {
    for (const [path, contents] of Object.entries(texts)) {
      const filter = new RegExp(`${basename(path)}$`);
      build.onLoad({ filter }, (file) => (file.path === resolve(path) ? { contents } : undefined));
    }
  },
});

const results = substitute({
  "src/system/shipped.ts": `export const SHIPPED = ${JSON.stringify(SHIPPED)};`,
  "src/system/build-id.ts": `export const buildId = "${hashSources()}";`,
  "src/system/version.ts": `export const version = "${version}";`,
  "src/library/standard.ts": compileStandard(),
  "src/enforce/policy/coding.ts": `export function defineCoding(runtime) { ${compileCoding().body} }`,
});

/** What the standard policy imports. Through the whole index, `shieldlang/commands` would load repair and agents too. */
const COMMAND_RUNTIME = ["command/index", "rules/index", "values/index", "fault", "json"]
  .map((path) => `export * from "./runtime/${path}.ts";`)
  .join("\n");

/** Swaps the modules that work something out on load for their results. */
export const precomputed: Plugin = {
  name: "precomputed",
  setup(build) {
    results.setup(build);
    build.onResolve({ filter: /^shieldlang\/runtime$/ }, ({ path }) => ({ path, namespace: "commands" }));
    build.onLoad({ filter: /./, namespace: "commands" }, () => ({ contents: COMMAND_RUNTIME, resolveDir: "." }));
  },
};
