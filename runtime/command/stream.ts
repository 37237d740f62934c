import { UNKNOWN } from "./unknown.ts";

/** What flows through a pipe, comes out of a substitution or is left in a file. */
export interface Stream {
  readonly text: string;
  /** Globs for the paths that it lists, where the text is unknown but for that. */
  readonly paths?: readonly string[] | undefined;
  /** The programs that it came from or through. */
  readonly feeders: readonly string[];
}

export const NONE: readonly never[] = [];
export const UNKNOWN_STREAM: Stream = { text: UNKNOWN, feeders: NONE };

export const union = (a: readonly string[], b: readonly string[]): readonly string[] =>
  a.length === 0 ? b : b.length === 0 ? a : [...new Set([...a, ...b])];

export function concatenate(streams: readonly Stream[]): Stream {
  if (streams.length === 1) return streams[0] as Stream;
  return {
    text: streams.map(({ text }) => text).join(""),
    paths:
      streams.length > 0 && streams.every(({ paths }) => paths)
        ? streams.flatMap(({ paths }) => paths ?? [])
        : undefined,
    feeders: streams.reduce<readonly string[]>((all, { feeders }) => union(all, feeders), NONE),
  };
}

/** The lines, or the words, that `xargs` would take from it. */
export function itemsOf({ paths, text }: Stream, byLine: boolean): readonly string[] {
  if (paths) return paths;
  const items = text.match(byLine ? /[^\n]+/g : /'[^']*'|"[^"]*"|\S+/g) ?? NONE;
  return items.map((item) => item.replace(/^(['"])(.*)\1$/s, "$2"));
}
