import { once } from "node:events";
import { basename, resolve } from "node:path";
import { watch } from "chokidar";

/** Editors save in several steps, so a rebuild waits until changes have stopped for this long. */
const SETTLE_MS = 80;

/**
 * Runs `build` now, and again whenever a policy under `paths` changes or a file that the last run added to
 * `imports` does. Runs never overlap. Resolves, after the first, to a function that stops watching.
 */
export async function watchAndBuild(
  paths: readonly string[],
  build: (imports: Set<string>) => Promise<void>,
  onError: (error: unknown) => void,
): Promise<() => Promise<void>> {
  const inputs = new Set(paths.map((path) => resolve(path)));
  const watcher = watch([...inputs], {
    ignoreInitial: true,
    ignored: (path) => !inputs.has(path) && /^(\.|node_modules$)/.test(basename(path)),
  });
  let running = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  const rebuild = (): Promise<void> => {
    running = running.then(async () => {
      const imports = new Set<string>();
      await build(imports).catch(onError);
      for (const path of imports) {
        if (inputs.has(path)) continue;
        inputs.add(path);
        watcher.add(path);
      }
    });
    return running;
  };

  watcher.on("error", onError).on("all", (_event, path) => {
    if (!path.endsWith(".shield") && !inputs.has(path)) return;
    clearTimeout(timer);
    timer = setTimeout(rebuild, SETTLE_MS);
  });
  await once(watcher, "ready");
  await rebuild();
  return () => {
    clearTimeout(timer);
    return watcher.close();
  };
}
