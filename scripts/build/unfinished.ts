// Until every part of the package exists: builds what can be built, and names the rest.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type BuildFailure, type BuildOptions, type BuildResult, type Plugin, build as strictBuild } from "esbuild";

export async function build(options: BuildOptions): Promise<BuildResult> {
  const broken = new Set<string>();
  const skip: Plugin = {
    name: "unfinished",
    setup(build) {
      build.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => {
        if (existsSync(resolve(resolveDir, path))) return undefined;
        console.warn(`not built yet: ${resolve(resolveDir, path)}`);
        return { path, namespace: "missing" };
      });
      build.onLoad({ filter: /./ }, ({ path, namespace }) =>
        namespace === "missing" || broken.has(path) ? { contents: "module.exports = {};" } : undefined,
      );
    },
  };
  for (;;) {
    try {
      return await strictBuild({ ...options, logLevel: "silent", plugins: [skip, ...(options.plugins ?? [])] });
    } catch (error) {
      const known = broken.size;
      for (const { location, text } of (error as BuildFailure).errors ?? []) {
        console.warn(`left out ${location?.file}: ${text}`);
        if (location) broken.add(resolve(location.file));
      }
      if (broken.size === known) throw error;
    }
  }
}
