import { isUtf8 } from "node:buffer";
import { decodeText, MAX_INPUT_BYTES, tooLarge } from "./read.ts";

const NEWLINE = 0x0a;
const END_LENGTH = 1024;

/** Why a line has no text. How it starts and ends may still tell what it was. */
export class UnreadableLine extends Error {
  readonly head: string;
  readonly tail: string;

  constructor({ message }: Error, bytes: Buffer) {
    super(message);
    this.head = bytes.subarray(0, END_LENGTH).toString();
    this.tail = bytes.subarray(-END_LENGTH).toString();
  }
}

export type Line = string | UnreadableLine;

function decodeLine(bytes: Buffer): Line {
  try {
    return decodeText(bytes, "the line");
  } catch (error) {
    return new UnreadableLine(error as Error, bytes);
  }
}

/** Splits whole lines. One that is not UTF-8 does not spoil its neighbours. */
function decodeLines(bytes: Buffer): Line[] {
  if (isUtf8(bytes)) return decodeText(bytes, "the line").split("\n");
  return bytes
    .toString("latin1")
    .split("\n")
    .map((line) => decodeLine(Buffer.from(line, "latin1")));
}

/** Yields the lines that each chunk completes. Unlike `readline`, it holds no more of a line than the input limit. */
export async function* lineBatches(chunks: AsyncIterable<Buffer>): AsyncGenerator<Line[]> {
  let parts: Buffer[] = [];
  let size = 0;
  const extend = (part: Buffer): void => {
    size += part.length;
    parts.push(part);
    if (size <= MAX_INPUT_BYTES) return;
    const kept = Buffer.concat(parts);
    parts = [Buffer.concat([kept.subarray(0, END_LENGTH), kept.subarray(END_LENGTH).subarray(-END_LENGTH)])];
  };
  const finish = (): Line => {
    const bytes = Buffer.concat(parts);
    const line = size > MAX_INPUT_BYTES ? new UnreadableLine(tooLarge("the line"), bytes) : decodeLine(bytes);
    parts = [];
    size = 0;
    return line;
  };

  for await (const chunk of chunks) {
    const first = chunk.indexOf(NEWLINE);
    const last = chunk.lastIndexOf(NEWLINE);
    if (first >= 0) {
      extend(chunk.subarray(0, first));
      yield [finish(), ...(last > first ? decodeLines(chunk.subarray(first + 1, last)) : [])];
    }
    extend(chunk.subarray(last + 1));
  }
  if (size > 0) yield [finish()];
}
