import { topLevelPrograms } from "./commands/index.ts";
import { Compilation, type Passes, type Resolver, type Source } from "./compilation.ts";
import { Module } from "./module.ts";

interface Kept {
  readonly text: string;
  /** What the resolver was asked, and its answers. */
  readonly reads: readonly { specifier: string; fromPath: string; source: Source }[];
  readonly compilation: Compilation;
}

function isCurrent({ text, reads }: Kept, now: Source, resolver: Resolver): boolean {
  const isUnchanged = ({ specifier, fromPath, source }: Kept["reads"][number]): boolean => {
    const again = resolver.resolve(specifier, fromPath);
    return again.path === source.path && again.text === source.text;
  };
  try {
    return text === now.text && reads.every(isUnchanged);
  } catch {
    return false;
  }
}

function checkAlone(imported: Source, resolver: Resolver, passes: Passes): Kept {
  const reads: Kept["reads"][number][] = [];
  const resolve: Resolver["resolve"] = (specifier, fromPath) => {
    const source = resolver.resolve(specifier, fromPath);
    reads.push({ specifier, fromPath, source });
    return source;
  };
  const compilation = new Compilation({ resolve }, false, passes);
  // The importing file counts towards the depth of imports.
  compilation.loading.push("");
  topLevelPrograms(Module.load(imported, compilation));
  return { text: imported.text, reads, compilation };
}

/** Imports that have been checked on their own, for a caller that checks again and again. */
export class KeptImports {
  readonly #kept = new Map<string, Kept>();

  /** Absent if there is anything to report, which is left to the importing file's own run. */
  get(imported: Source, resolver: Resolver, passes: Passes): Compilation | undefined {
    let kept = this.#kept.get(imported.path);
    if (!kept || !isCurrent(kept, imported, resolver)) kept = checkAlone(imported, resolver, passes);
    // After an error, `reads` may lack a file that could not be read.
    if (!kept.compilation.failed) this.#kept.set(imported.path, kept);
    return kept.compilation.diagnostics().length === 0 ? kept.compilation : undefined;
  }
}
