import { format } from "../grammar/format/index.ts";
import type { Source } from "./check/index.ts";
import { CompileError } from "./diagnostics/compile-error.ts";
import { syntaxError } from "./diagnostics/syntax.ts";

/** The text in the one style. Throws `CompileError` if it has syntax errors. */
export function formatSource({ path, text }: Source): string {
  const { file, problems, formatted } = format(path, text);
  if (problems.length > 0) throw new CompileError(problems.map(syntaxError), new Map([[path, file.text]]));
  return formatted;
}
