import { basename } from "node:path";
import { explained } from "../../system/errors.ts";
import { importFile } from "../../system/import-file.ts";
import type { Config } from "../config/schema.ts";
import { preExecPlugin } from "./pre-exec.ts";
import type { Plugin } from "./types.ts";

/** The plugins that the configuration names, then the host's, then the pre-exec hooks. */
export async function configuredPlugins(config: Config, hosts: readonly Plugin[] = []): Promise<Plugin[]> {
  const named = await Promise.all(config.plugins.map(importPlugin));
  return [...named, ...hosts, preExecPlugin(config.hooks.pre_exec)];
}

async function importPlugin(path: string): Promise<Plugin> {
  try {
    const module = await importFile(path);
    const plugin: Plugin = module.default ?? module;
    if (typeof (plugin.before ?? plugin.after) !== "function")
      throw new Error("it exports neither `before` nor `after`");
    return {
      name: plugin.name ?? basename(path),
      before: plugin.before?.bind(plugin),
      after: plugin.after?.bind(plugin),
    };
  } catch (error) {
    throw explained(`cannot load the plugin ${path}`, error);
  }
}
