import { dirname, resolve, sep } from "node:path";
import { globSync } from "tinyglobby";
import type { Resolver, Source } from "../../compiler/check/index.ts";
import { isShipped, readSource } from "./resolver.ts";

/** Every policy below a folder that can be read. */
export function policiesBelow(folder: string): Source[] {
  return globSync("**/*.shield", { cwd: folder, ignore: ["**/node_modules/**"], absolute: true }).flatMap((path) => {
    try {
      return readSource(path);
    } catch {
      return [];
    }
  });
}

/**
 * For a command that shows warnings: what another policy imports is not unused. Those are the policies below the
 * current folder if the file is there too, or else below its own, and any that are `given`.
 */
export function withNeighbours(resolver: Resolver, given: readonly Source[] = []): Resolver {
  const found = new Map<string, Source[]>();
  return {
    ...resolver,
    neighbours(path) {
      if (isShipped(path)) return given;
      const folder = path.startsWith(resolve(".") + sep) ? "." : dirname(path);
      if (!found.has(folder)) found.set(folder, [...given, ...policiesBelow(folder)]);
      return found.get(folder) as Source[];
    },
  };
}
