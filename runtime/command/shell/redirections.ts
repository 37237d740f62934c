import type { Redirection } from "unbash";
import type { Analysis } from "../analysis.ts";
import type { Redirections } from "../invocation.ts";
import type { Path } from "../paths.ts";
import { concatenate, NONE, type Stream, UNKNOWN_STREAM } from "../stream.ts";
import { UNKNOWN } from "../unknown.ts";
import { expandHereDocument, expandText, expandWord, type Surroundings } from "./words.ts";

export interface Plumbing {
  /** Absent when only descriptors and the null device are involved. */
  readonly files: Redirections | undefined;
  readonly input: Stream | undefined;
  /** Where standard output goes, if it is redirected. */
  readonly destination: readonly Path[] | undefined;
  readonly appends: boolean;
}

const NO_FILE = /^\/dev\/(null|stdout|stderr|tty|fd\/[12])$/;

export function readRedirections(redirects: readonly Redirection[], shell: Surroundings, analysis: Analysis): Plumbing {
  const reads: Path[] = [];
  const writes: Path[] = [];
  const added: string[] = [];
  let input: Stream | undefined;
  let destination: Plumbing["destination"];
  let appends = false;
  for (const redirect of redirects) {
    const { operator, descriptor } = redirect;
    const isInput = operator[0] === "<";
    const isStandard = !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === (isInput ? 0 : 1));
    let content: Stream | undefined;
    if (redirect.type === "HereDoc") content = { text: expandHereDocument(redirect, shell), feeders: NONE };
    else if (!redirect.target) continue;
    else if (redirect.type === "HereString")
      content = { text: `${expandText(redirect.target, shell)}\n`, feeders: NONE };
    else {
      const targets: string[] = [];
      expandWord(redirect.target, shell, targets);
      const isDescriptor = operator.endsWith("&") && /^\d*-?$/.test(targets[0] ?? "");
      const paths = isDescriptor
        ? []
        : analysis.resolve(shell.state.folders, targets).filter(({ text }) => !NO_FILE.test(text));
      if (isInput) reads.push(...paths);
      if (!isInput || operator === "<>") writes.push(...paths);
      if (operator.endsWith(">>")) added.push(...paths.map(({ text }) => text));
      if (!isInput && isStandard) [destination, appends] = [paths, operator.endsWith(">>")];
      if (isInput)
        content = isDescriptor
          ? UNKNOWN_STREAM
          : concatenate(paths.map(({ text }) => analysis.files?.get(text) ?? UNKNOWN_STREAM));
    }
    if (content && isStandard) input = content;
    else if (content && descriptor?.type === "FileDescriptor")
      analysis.remember(`/dev/fd/${descriptor.value}`, content);
  }
  return {
    files: reads.length + writes.length > 0 ? { reads, writes, appends: added } : undefined,
    input,
    destination,
    appends,
  };
}

/** Keeps what was written, in case the line goes on to run it. */
export function rememberOutput(
  { destination, appends }: Plumbing,
  output: readonly Stream[],
  analysis: Analysis,
): void {
  for (const { text: path } of destination ?? []) {
    const before = analysis.files?.get(path);
    // The overwriting may be in a branch that does not run, so the file may also hold what it did before.
    const after = appends ? [before ?? [], output] : [output, before?.text ? { ...before, text: `\n${UNKNOWN}` } : []];
    const content = concatenate(after.flat());
    analysis.budget.spend(content.text.length);
    analysis.remember(path, content);
  }
}
