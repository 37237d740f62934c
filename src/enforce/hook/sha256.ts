// Takes the place of `#sha256` in the hook's bundle.
import { sha256 as digest } from "@noble/hashes/sha2.js";

/** Up to about this length, hashing in JavaScript takes less time than loading `node:crypto`. */
const SHORT = 4096;

export function sha256(text: string): string {
  if (text.length > SHORT) return process.getBuiltinModule("node:crypto").hash("sha256", text);
  return Buffer.from(digest(Buffer.from(text))).toString("hex");
}
