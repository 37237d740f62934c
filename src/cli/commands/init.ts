import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { fileError } from "../../files/read.ts";
import { readSource } from "../../files/resolver.ts";
import { write } from "../output.ts";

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
