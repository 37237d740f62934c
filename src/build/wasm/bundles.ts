import type { RuntimeName } from "../../../compiler/code/module.ts";

/**
 * The large parts of the runtime. The package holds a bundle for each combination of them, so that a module carries
 * only those that it uses, and building one needs no bundler.
 */
export const LARGE_PARTS: readonly RuntimeName[] = ["repairValue", "commandPolicy", "linearPattern"];

/** The file in `dist/guest/` that has all these names. It declares `guest`, with `runtime` and `serve`. */
export const bundleFor = (names: readonly RuntimeName[]): string =>
  `${["runtime", ...LARGE_PARTS.filter((part) => names.includes(part))].join("-")}.js`;
