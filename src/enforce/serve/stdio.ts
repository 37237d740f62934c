import { lineBatches } from "../../system/lines.ts";
import { write } from "../../system/output.ts";
import { unreadable } from "../protocol/messages.ts";
import type { Service } from "./service.ts";

/** Answers each line with a line, in order, until the input ends. */
export async function serveLines(service: Service, input: AsyncIterable<Buffer>): Promise<void> {
  for await (const batch of lineBatches(input)) {
    let output = "";
    for (const line of batch) {
      if (typeof line !== "string") output += `${unreadable(line.message)}\n`;
      else if (line.trim() !== "") output += `${await service.answer(line)}\n`;
    }
    await write(output);
  }
}
