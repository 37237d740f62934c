/** The longest start of a UTF-8 sequence, or else one byte that is not ASCII. */
const SEQUENCE =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]?|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{0,2}|[\x80-\xff]/g;

function decodeSequence(bytes: string): string {
  try {
    return decodeURIComponent(escape(bytes));
  } catch {
    return "\ufffd";
  }
}

/** QuickJS has none, and the Bash parser uses one for `$'\xc3\xa9'`. It reads UTF-8, and keeps a byte order mark. */
export class TextDecoder {
  decode(bytes: Uint8Array): string {
    return Array.from(bytes, (byte) => String.fromCharCode(byte))
      .join("")
      .replace(SEQUENCE, decodeSequence);
  }
}
