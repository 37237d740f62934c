import { generateKeyPairSync } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import { write, writeJson } from "../../system/output.ts";
import { fileError } from "../../system/read.ts";

export function define(command: Command): void {
  command
    .description("Write an Ed25519 key pair in PEM form: NAME.key signs receipts, and NAME.pub verifies them.")
    .argument("[name]", "the path of both files, without the extension", "shield")
    .option("--json", "print the paths as JSON")
    .action((name: string, options: { json?: true }) => {
      const stem = name.replace(/\.key$/, "");
      const paths = { privateKey: `${stem}.key`, publicKey: `${stem}.pub` };
      const taken = Object.values(paths).find(existsSync);
      if (taken) throw new Error(`${taken} already exists, and a key is never overwritten`);

      const keys = generateKeyPairSync("ed25519", {
        privateKeyEncoding: { type: "pkcs8", format: "pem" },
        publicKeyEncoding: { type: "spki", format: "pem" },
      });
      create(paths.privateKey, keys.privateKey, 0o600);
      create(paths.publicKey, keys.publicKey, 0o644);
      if (options.json) return writeJson(paths);
      return write(
        `Private key: ${paths.privateKey} (keep it out of version control)\nPublic key:  ${paths.publicKey}\n`,
      );
    });
}

function create(path: string, pem: string, mode: number): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, pem, { mode, flag: "wx" });
  } catch (error) {
    throw fileError("write", path, error);
  }
}
