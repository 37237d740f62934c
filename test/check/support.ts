import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Analysis, analyze } from "../../compiler/check/index.ts";
import { renderDiagnostics } from "../../compiler/diagnostics/render.ts";
import type { Program } from "../../compiler/ir/program.ts";
import { fileResolver, isShipped } from "../../src/system/resolver.ts";

export const FIXTURES = join(import.meta.dirname, "fixtures");
export const fixture = (name: string): string => readFileSync(join(FIXTURES, name), "utf8");

/** Analyses a policy whose imports are the given files. */
export function analyzed(text: string, files: Record<string, string> = {}): Analysis {
  return analyze(
    { path: "policy.shield", text },
    {
      resolve(specifier, from) {
        if (isShipped(specifier) || isShipped(from)) return fileResolver.resolve(specifier, from);
        const path = specifier.replace("./", "");
        const found = path === "policy.shield" ? text : files[path];
        if (found === undefined) throw new Error("there is no such file");
        return { path, text: found };
      },
    },
  );
}

export const codesOf = (text: string, files?: Record<string, string>): string[] =>
  analyzed(text, files).diagnostics.map(({ code }) => code);

export function programOf(text: string, files?: Record<string, string>): Program {
  const { program, diagnostics, sources } = analyzed(text, files);
  if (!program) throw new Error(renderDiagnostics(diagnostics, sources));
  return program;
}

export const withoutSpans = <Value>(value: Value): unknown =>
  JSON.parse(JSON.stringify(value, (key, inner) => (key === "span" ? undefined : inner)));
