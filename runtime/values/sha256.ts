import { sha256 as digest } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";

// QuickJS has no TextEncoder, but every engine's `encodeURI` writes UTF-8.
function utf8(text: string): Uint8Array {
  const binary = unescape(encodeURI(text.replace(/\p{Surrogate}/gu, "\ufffd")));
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** The hex SHA-256 of the text in UTF-8. */
export const sha256 = (text: string): string => bytesToHex(digest(utf8(text)));
