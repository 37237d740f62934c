import { createReadStream } from "node:fs";
import type { Json } from "../../runtime/json.ts";
import { decodeText, fileError, inputName, MAX_INPUT_BYTES, parseJson, STDIN, tooLarge } from "./read.ts";
import { isShipped, readSource } from "./resolver.ts";

/** The bytes of a file named on the command line, where `-` is standard input. */
export async function* inputChunks(path: string): AsyncGenerator<Buffer> {
  try {
    if (isShipped(path)) yield Buffer.from(readSource(path).text);
    else yield* path === STDIN ? process.stdin : createReadStream(path);
  } catch (error) {
    throw fileError("read", inputName(path), error);
  }
}

/** The text of a file named on the command line, where `-` is standard input. */
export async function readInput(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of inputChunks(path)) {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) throw tooLarge(inputName(path));
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), inputName(path));
}

export const readJsonInput = async (path: string): Promise<Json> => parseJson(await readInput(path), inputName(path));
