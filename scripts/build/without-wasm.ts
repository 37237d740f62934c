// Delete this file, and its two uses, once src/wasm/ exists.
import { existsSync } from "node:fs";
import type { Plugin } from "esbuild";

export const withoutWasm: Plugin = {
  name: "without-wasm",
  setup(build) {
    if (existsSync("src/wasm")) return;
    build.onResolve({ filter: /\/wasm\/\w+\.ts$/ }, ({ path }) => ({ path, namespace: "absent" }));
    build.onLoad({ filter: /./, namespace: "absent" }, () => ({
      contents: 'module.exports = {}; throw new Error("this build has no WebAssembly target");',
    }));
  },
};
