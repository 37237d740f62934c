import { statSync } from "node:fs";
import { inputChunks } from "../../system/input.ts";
import { lineBatches } from "../../system/lines.ts";
import { inputName } from "../../system/read.ts";
import { type Found, TranscriptReader } from "./transcripts.ts";

const linesOf = (file: string) => lineBatches(inputChunks(file));

async function isRecording(file: string): Promise<boolean> {
  const counter = new TranscriptReader();
  for await (const lines of linesOf(file)) return lines.some((line) => counter.countPart(String(line)));
  return false;
}

/** Recordings are read twice, so that each session can go as soon as its last part has come. A pipe cannot be. */
async function areWorthCounting(files: readonly string[]): Promise<boolean> {
  if (!files.every((file) => statSync(file, { throwIfNoEntry: false })?.isFile())) return false;
  for (const file of files) if (await isRecording(file)) return true;
  return false;
}

/** Streams the sessions of transcript files. A batch may be empty, which shows that the work goes on. */
export async function* readFiles(files: readonly string[]): AsyncGenerator<Found[]> {
  const reader = new TranscriptReader();
  for (const file of (await areWorthCounting(files)) ? files : []) {
    for await (const lines of linesOf(file)) {
      for (const line of lines) reader.countPart(String(line));
      yield [];
    }
  }
  for (const file of files) {
    const name = inputName(file);
    for await (const lines of linesOf(file)) yield lines.flatMap((line) => reader.line(name, line));
    yield reader.endFile(name);
  }
  for (const transcript of reader.end()) yield [transcript];
}
