import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Plugin } from "esbuild";
import { globSync } from "tinyglobby";
import { asEsm, emitModule } from "../../compiler/emit/index.ts";
import { compileProgram } from "../../compiler/index.ts";
import { fileResolver, readSource } from "../../src/system/resolver.ts";
import { SHIPPED } from "../../src/system/shipped.ts";

function compileStandard(): string {
  const { program } = compileProgram(readSource("shieldlang/rulesets/commands.shield"), fileResolver);
  return asEsm(emitModule(program)).code;
}

function hashSources(): string {
  const paths = globSync(["{grammar,compiler,runtime,src,rulesets}/**", "package-lock.json"]).sort();
  return hash("sha256", JSON.stringify(paths.map((path) => [path, readFileSync(path, "utf8")])));
}

const MODULES: ReadonlyMap<string, string> = new Map([
  [resolve("src/system/shipped.ts"), `export const SHIPPED = ${JSON.stringify(SHIPPED)};`],
  [resolve("src/system/build-id.ts"), `export const buildId = "${hashSources()}";`],
  [resolve("src/library/standard.ts"), compileStandard()],
]);

/** Swaps the modules that work something out on load for their results. */
export const precomputed: Plugin = {
  name: "precomputed",
  setup(build) {
    build.onResolve({ filter: /^shieldlang\/runtime$/ }, () => ({ path: resolve("runtime/index.ts") }));
    build.onLoad({ filter: /(shipped|build-id|standard)\.ts$/ }, ({ path }) => {
      const contents = MODULES.get(path);
      return contents === undefined ? undefined : { contents };
    });
  },
};
