import { createReadStream } from "node:fs";
import { isYamlPath, parseYaml } from "../../compiler/yaml.ts";
import { Fault, messageOf } from "../../runtime/fault.ts";
import type { Json } from "../../runtime/json.ts";
import { parseStrict } from "../../runtime/repair/read/strict.ts";
import { escapeControls } from "../../runtime/values/show.ts";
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

/** Refuses what `JSON.parse` would silently change, such as a repeated key: a verdict would be about another value. */
function parseExactJson(text: string, name: string): Json {
  const value = parseStrict(text);
  if (!(value instanceof Fault)) return value as Json;
  // For a syntax error, this says where.
  parseJson(text, name);
  throw new Error(`${name} cannot be used: ${value.cause}`);
}

/** JSON, or YAML if the file's name says so. */
export function parseData(text: string, name: string): Json {
  if (!isYamlPath(name)) return parseExactJson(text, name);
  try {
    return parseYaml(text);
  } catch (error) {
    throw new Error(`${name} cannot be used: ${escapeControls(messageOf(error))}`);
  }
}

export const readJsonInput = async (path: string): Promise<Json> => parseData(await readInput(path), inputName(path));

/** A model's output, for repair to read. A YAML file is someone's own writing, so it must be right as it is. */
export const readProposal = async (path: string): Promise<string> =>
  isYamlPath(path) ? JSON.stringify(await readJsonInput(path)) : readInput(path);
