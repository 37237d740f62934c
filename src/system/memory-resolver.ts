import type { Resolver } from "../../compiler/check/index.ts";
import { SHIPPED } from "./shipped.ts";

/** True for a source that is part of the package, and so has no file to watch or to edit. */
export const isShipped = (path: string): boolean => path.startsWith("shieldlang/rulesets/");

export const isRelative = (specifier: string): boolean => /^\.\.?[/\\]/.test(specifier);

/** Without `.`, `..` or empty parts, so that a file has one name. */
export function normalizePath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** The path among texts in memory that an import names. */
export const memoryPath = (specifier: string, fromPath: string): string =>
  normalizePath(isRelative(specifier) ? `${fromPath}/../${specifier}` : specifier);

/** Reads `shieldlang/rulesets/*` and the given texts, by path, and nothing else. */
export function memoryResolver(files: Readonly<Record<string, string>> = {}): Resolver {
  const texts = new Map(Object.entries(files).map(([path, text]) => [normalizePath(path), text]));
  return {
    neighbours: () => [...texts].filter(([path]) => path.endsWith(".shield")).map(([path, text]) => ({ path, text })),
    resolve(specifier, fromPath) {
      const path = memoryPath(specifier, fromPath);
      const text = isShipped(path) ? SHIPPED[path] : texts.get(path);
      if (typeof text === "string") return { path, text };
      throw new Error(
        isShipped(path)
          ? `${path} is not one of the shipped files`
          : `${path} is not in \`files\`; give its text there, or use load() to read from disk`,
      );
    },
  };
}
