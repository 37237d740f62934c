import type { GuardResult } from "../../../runtime/types.ts";
import { EXIT, worseExit } from "../../system/exit.ts";
import { inputChunks } from "../../system/input.ts";
import { lineBatches } from "../../system/lines.ts";
import { write } from "../../system/output.ts";
import type { Signer } from "./sign.ts";
import { VerdictWriter } from "./verdict-writer.ts";

const member = (name: string, value: unknown): string =>
  value === undefined ? "" : `,"${name}":${JSON.stringify(value)}`;

/** Judges one proposal a line. Each chunk is written before the next is read, so memory stays flat. */
export async function judgeStream(path: string, judge: (text: string) => GuardResult, sign?: Signer): Promise<number> {
  let worst: number = EXIT.allow;
  let line = 0;
  const writer = new VerdictWriter();
  for await (const batch of lineBatches(inputChunks(path))) {
    let output = "";
    for (const text of batch) {
      line++;
      if (typeof text !== "string") {
        worst = EXIT.error;
        output += `${JSON.stringify({ line, error: text.message, decision: "deny", valid: false })}\n`;
      } else if (text.trim() !== "") {
        const verdict = judge(text);
        const error = verdict.repair.violations.find(({ code }) => code === "unreadable")?.message;
        const receipt = sign && (await sign(verdict, text));
        worst = worseExit(worst, error ? EXIT.error : EXIT[verdict.decision]);
        output += `{"line":${line}${member("error", error)},${writer.members(verdict)}${member("receipt", receipt)}}\n`;
      }
    }
    await write(encode(output));
  }
  return worst;
}

/** Quicker than `Buffer.from`, which reads the text twice in order to size the buffer exactly. */
function encode(text: string): Buffer {
  const buffer = Buffer.allocUnsafe(text.length * 3);
  return buffer.subarray(0, buffer.write(text));
}
