import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Plugin } from "esbuild";
import { globSync } from "tinyglobby";
import { SHIPPED } from "../../src/files/shipped.ts";

async function compileStandard(): Promise<string> {
  try {
    const { asEsm, emitModule } = await import("../../compiler/emit/index.ts");
    const { compileProgram } = await import("../../compiler/index.ts");
    const { fileResolver, readSource } = await import("../../src/files/resolver.ts");
    const { program } = compileProgram(readSource("shieldlang/rulesets/commands.shield"), fileResolver);
    return asEsm(emitModule(program)).code;
  } catch (error) {
    console.warn(`not built yet: shieldlang/commands: ${(error as Error).message.slice(0, 600)}`);
    return "export const standard = undefined;";
  }
}

function hashSources(): string {
  const paths = globSync(["{grammar,compiler,runtime,src,rulesets}/**", "package-lock.json"]).sort();
  return hash("sha256", JSON.stringify(paths.map((path) => [path, readFileSync(path, "utf8")])));
}

const MODULES: ReadonlyMap<string, string> = new Map([
  [resolve("src/files/shipped.ts"), `export const SHIPPED = ${JSON.stringify(SHIPPED)};`],
  [resolve("src/build-id.ts"), `export const buildId = "${hashSources()}";`],
  [resolve("src/standard.ts"), await compileStandard()],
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
