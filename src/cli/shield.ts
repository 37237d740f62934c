#!/usr/bin/env node
import { EXIT } from "./exit.ts";

const args = process.argv.slice(2);
const [command, host] = args;

// A hook runs before each of an agent's commands, so it skips the argument parser.
if (command === "hook" && args.length === 2 && host !== undefined && !host.startsWith("-")) {
  try {
    const { runHook } = await import("../hook/run.ts");
    await runHook(host);
  } catch (error) {
    // Agents take any other failing code as permission to carry on.
    process.exitCode = EXIT.error;
    process.stderr.write(`shield: blocked, because the hook could not run: ${(error as Error).message}\n`);
  }
} else {
  const { main } = await import("./main.ts");
  await main(args);
}
