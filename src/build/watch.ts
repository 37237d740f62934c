import { once } from "node:events";
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { watch } from "chokidar";

/** Editors save in several steps, so a rebuild waits until changes have stopped for this long. */
const SETTLE_MS = 80;
const POLL_MS = 200;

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
  // The watcher forgets a path whose folder is removed, as a change of branch may do, so those are polled for.
  const missing = new Set<string>();
  let running = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  const rebuild = (): Promise<void> => {
    running = running.then(async () => {
      const imports = new Set<string>();
      await build(imports).catch(onError);
      for (const path of imports) {
        if (inputs.has(path)) continue;
        inputs.add(path);
        if (existsSync(path)) watcher.add(path);
        else missing.add(path);
      }
    });
    return running;
  };

  const schedule = (): void => {
    clearTimeout(timer);
    timer = setTimeout(rebuild, SETTLE_MS);
  };

  const poll = setInterval(() => {
    for (const path of [...missing].filter(existsSync)) {
      missing.delete(path);
      watcher.unwatch(path).add(path);
      schedule();
    }
  }, POLL_MS);

  watcher.on("error", onError).on("all", (event, path) => {
    if (inputs.has(path) && event.startsWith("unlink")) missing.add(path);
    if (inputs.has(path) || path.endsWith(".shield")) schedule();
  });
  await once(watcher, "ready");
  await rebuild();
  return () => {
    clearTimeout(timer);
    clearInterval(poll);
    return watcher.close();
  };
}
