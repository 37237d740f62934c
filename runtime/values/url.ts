// Not every engine has `URL`, and it guesses where this refuses. What this accepts, it reads as `URL` does.
import { Fault } from "../fault.ts";
import { host } from "./host.ts";

interface Url {
  readonly scheme: string;
  readonly host: string;
  readonly port?: number;
  readonly path: string;
}

const PARTS = /^([^:]+):\/\/([^/?#]*)([^?#]*)/;
const DEFAULT_PORTS = /* @__PURE__ */ new Map([
  ["http", 80],
  ["https", 443],
  ["ws", 80],
  ["wss", 443],
  ["ftp", 21],
]);

/** Some servers take these for `/` or for `..`, and others do not. */
const AMBIGUOUS = /\\|(?:\/|%2F|%5C)\.\.?(?:%2F|%5C|;|%3B)|(?:%2F|%5C)\.\.?(?:\/|$)|\p{Cs}/u;

/** RFC 3986 says that `%61` is `a`, and servers agree, so a rule must not be able to tell them apart. */
function normalizeEscape(escaped: string): string {
  const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
  return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
}

function withoutDots(path: string): string {
  const written = path.split("/").slice(1);
  const segments: string[] = [];
  for (const [index, segment] of written.entries()) {
    if (segment === "..") segments.pop();
    if (segment !== "." && segment !== "..") segments.push(segment);
    else if (index === written.length - 1) segments.push("");
  }
  return `/${segments.join("/")}`;
}

export function url(text: string): Url | Fault {
  const name = host(text);
  if (name instanceof Fault) return name;
  const [, writtenScheme = "", authority = "", writtenPath = ""] = PARTS.exec(text) ?? [];
  const decoded = writtenPath.replace(/%[\da-f]{2}/gi, normalizeEscape);
  const hasBadEscape = /%(?![\da-f]{2})/i.test(writtenPath);
  // A server that merges slashes first would go further up from `/a//../b`.
  const climbsEmpty = decoded.includes("//") && /\/\.\.(?:\/|$)/.test(decoded);
  if (hasBadEscape || climbsEmpty || AMBIGUOUS.test(decoded) || text.endsWith(" ")) {
    return new Fault("programs could read the URL's path differently");
  }
  const path = (decoded.includes("/.") ? withoutDots(decoded) : decoded || "/").replace(/[^!-~]+|["<>^`{}]/g, (raw) =>
    encodeURI(raw),
  );
  const scheme = writtenScheme.toLowerCase();
  const writtenPort = /:(\d{1,5})$/.exec(authority)?.[1];
  const port = writtenPort ? Number(writtenPort) : DEFAULT_PORTS.get(scheme);
  return port === undefined ? { scheme, host: name, path } : { scheme, host: name, port, path };
}
