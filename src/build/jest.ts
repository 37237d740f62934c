import { hash } from "node:crypto";
import { type PluginOptions, transformPolicy } from "./transform.ts";

interface TransformOptions {
  readonly supportsStaticESM?: boolean;
  readonly instrument?: boolean;
  readonly transformerConfig?: PluginOptions;
}

const compile = (_text: string, path: string, options: TransformOptions): { code: string; map?: object } =>
  transformPolicy(path, options.transformerConfig ?? {}, {
    format: options.supportsStaticESM ? "esm" : "cjs",
    watch() {},
    warn() {},
  });

/** Lets a Jest test import a `.shield` file. */
export default {
  process: compile,
  /** Jest knows nothing of a policy's imports, so the key is what they compile to. */
  getCacheKey: (text: string, path: string, options: TransformOptions): string =>
    hash("sha256", JSON.stringify([compile(text, path, options), options.instrument])),
};
