import type { Analysis } from "./analysis.ts";
import type { Invocation } from "./invocation.ts";
import type { Stream } from "./stream.ts";
import { UNKNOWN } from "./unknown.ts";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", "\\": "\\" };

/** An escape that could spell any character is unknown. */
const unescaped = (text: string): string =>
  text.replace(/\\(.)/g, (all, char: string) => ESCAPES[char] ?? (/[\dxuUc]/.test(char) ? UNKNOWN : all));

function echo(args: readonly string[]): string {
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = (start < 0 ? args : args.slice(0, start)).join("");
  const text = start < 0 ? "" : args.slice(start).join(" ");
  // Whether `echo` reads escapes without `-e` depends on the shell.
  const printed = flags.includes("e")
    ? unescaped(text)
    : text.replace(/\\[\dnxuc]/g, (found) => UNKNOWN + unescaped(found));
  return flags.includes("n") ? printed : `${printed}\n`;
}

function printf(args: readonly string[]): string {
  const [format = "", ...values] = args[0] === "--" ? args.slice(1) : args;
  if (format.length * values.length > 1e6 || format === "-v") return UNKNOWN;
  let text = "";
  let used = 0;
  do {
    text += unescaped(format).replace(/%[^a-zA-Z%]{0,9}./g, (directive) => {
      if (directive === "%%") return "%";
      const value = values[used++] ?? "";
      return directive === "%s" || (directive === "%d" && /^\d+$/.test(value)) ? value : UNKNOWN;
    });
  } while (used > 0 && used < values.length);
  return text;
}

/** What a command prints, if it is one of the shell's own or its program's declarations say. */
export function outputOf(call: Invocation, analysis: Analysis): Omit<Stream, "feeders"> {
  const { program, args, folders } = call;
  if (program === "echo") return { text: echo(args) };
  if (program === "printf") return { text: printf(args) };
  if (program === "pwd" && folders.length === 1) return { text: `${folders[0]}\n` };
  const [printed] = analysis.each(call, "prints");
  return printed ? { text: printed.join("\n") } : { text: UNKNOWN, paths: analysis.each(call, "lists")[0] };
}
