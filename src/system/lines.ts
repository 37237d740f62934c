import { isUtf8 } from "node:buffer";
import { decodeText, MAX_INPUT_BYTES, tooLarge } from "./read.ts";

/** A line's text, or why it has none. */
export type Line = string | Error;

const NEWLINE = 0x0a;

function decodeLine(bytes: Buffer): Line {
  try {
    return decodeText(bytes, "the line");
  } catch (error) {
    return error as Error;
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
    if (size > MAX_INPUT_BYTES) parts = [];
    else parts.push(part);
  };
  const finish = (): Line => {
    const line = size > MAX_INPUT_BYTES ? tooLarge("the line") : decodeLine(Buffer.concat(parts));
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
