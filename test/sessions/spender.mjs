// Pays 1 until it is refused or killed, and prints the id of each call that is admitted.
import { writeSync } from "node:fs";
import { fileStore } from "../../dist/exec.js";
import { compile } from "../../dist/index.js";
import { toolGuard } from "../../dist/llm.js";

const [source, folder] = process.argv.slice(2);
const guard = toolGuard({ agent: compile(source).till, session: "s", store: fileStore(folder) });
process.send("ready");
await new Promise((start) => process.once("message", start));
process.disconnect();
for (;;) {
  const { id, valid, failed } = await guard.admit("pay", { amount: 1 });
  if (!valid) process.exit(String(failed) === "budget" ? 0 : 1);
  writeSync(1, `${id}\n`);
  await guard.settle(id, { result: "paid" });
}
