import { createRequire } from "node:module";
import { explained } from "../../system/errors.ts";

/** A process that was stopped while it held the lock must not hang a hook, whose host would then run the command. */
const PATIENCE_MS = 15_000;

interface Addon {
  tryLock(fd: number, offset: number, length: number, exclusive: boolean): void;
}

let addon: Addon | undefined;

/** The package's own loader takes 12 ms, most of a hook's time, so its version is pinned and its binary loaded here. */
function loadAddon(): Addon {
  const platform = `${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url)(`fs-native-extensions/prebuilds/${platform}/fs-native-extensions.node`);
  } catch (error) {
    const remedy = "use a system with glibc, such as a Debian image, or set `enabled = false` under [audit]";
    throw explained(
      `its file lock has no build for this ${platform} system (there is none for musl, as on Alpine); ${remedy}`,
      error,
    );
  }
}

/** Takes the system's lock on an open file, which ends when the file is closed or the process dies. */
function tryLock(fd: number): boolean {
  addon ??= loadAddon();
  try {
    addon.tryLock(fd, 0, 0, true);
    return true;
  } catch (error) {
    if (["EAGAIN", "EBUSY"].includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}

export async function waitForLock(fd: number): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!tryLock(fd)) {
    if (Date.now() > deadline) throw new Error(`another process has kept it locked for ${PATIENCE_MS / 1000} s`);
    await new Promise((resolve) => setTimeout(resolve, 1 + Math.random() * 4));
  }
}
