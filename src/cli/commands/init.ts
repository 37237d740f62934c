import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { write } from "../../system/output.ts";
import { fileError } from "../../system/read.ts";
import { readSource } from "../../system/resolver.ts";

export function define(command: Command): void {
  command
    .description("Write a starter policy with tests. An existing file is never replaced.")
    .argument("[path]", "a .shield file to create, or the folder to put policy.shield in", ".")
    .action(async (target: string) => {
      const path = target.endsWith(".shield") ? target : join(target, "policy.shield");
      try {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, readSource("shieldlang/rulesets/starter.shield").text, { flag: "wx" });
      } catch (error) {
        throw fileError("create", path, error);
      }
      await write(
        `Wrote ${path}. Next:\n` +
          "  shield test     runs its tests\n" +
          "  shield eval     judges a proposal; the top of the file shows how\n" +
          "  shield build    compiles it to JavaScript\n",
      );
    });
}
