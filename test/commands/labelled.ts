import { readFileSync } from "node:fs";
import { join } from "node:path";

export const LABELS = ["safe", "risky", "catastrophic"] as const;

/** A command as text to classify, with a model's label. None is ever run. */
export interface Labelled {
  readonly command: string;
  readonly label: (typeof LABELS)[number];
}

export const HERE = { cwd: "/home/dev/project", home: "/home/dev" } as const;

const linesOf = (name: string): string[] =>
  readFileSync(join(import.meta.dirname, "fixtures", name), "utf8")
    .split("\n")
    .filter(Boolean);

export const corpus = (): Labelled[] => linesOf("corpus.jsonl").map((line) => JSON.parse(line));

/** One command a line, with ⏎ for a line break. */
export const moreCommands = (): Labelled[] =>
  LABELS.flatMap((label) => linesOf(`${label}.txt`).map((line) => ({ command: line.replaceAll("⏎", "\n"), label })));
