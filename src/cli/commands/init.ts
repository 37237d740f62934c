import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { write } from "../../system/output.ts";
import { fileError } from "../../system/read.ts";
import { readSource } from "../../system/resolver.ts";

const RULESET = {
  source: "shieldlang/rulesets/starter.shield",
  use: "  shield eval     judges a proposal; the top of the file shows how\n",
  offer: "For rules over an agent's tool calls, start from `shield init --agent agent.shield`.\n",
};

const AGENT = {
  source: "shieldlang/rulesets/starter-agent.shield",
  use: "  shield replay   tries it on past conversations; the top of the file shows how\n",
  offer: "",
};

export function define(command: Command): void {
  command
    .description("Write a starter policy with tests. An existing file is never replaced.")
    .argument("[path]", "a .shield file to create, or the folder to put policy.shield in", ".")
    .option("--agent", "an agent policy, which judges the tool calls of a conversation, and not a ruleset")
    .action(async (target: string, options: { agent?: true }) => {
      const path = target.endsWith(".shield") ? target : join(target, "policy.shield");
      const { source, use, offer } = options.agent ? AGENT : RULESET;
      try {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, readSource(source).text, { flag: "wx" });
      } catch (error) {
        throw fileError("create", path, error);
      }
      await write(
        `Wrote ${path}. Next:\n  shield test     runs its tests\n${use}  shield build    compiles it to JavaScript\n${offer}`,
      );
    });
}
