import { Fault } from "../fault.ts";

const AUTHORITY = /^(?!(?:file|data|blob|javascript|vbscript):)[a-z][a-z\d+.-]*:\/\/([^/?#]*)/i;
const USER_HOST_PORT = /^(?:[\w.~%!$&'()*+,;=:-]*@)?([\w.-]+|\[[\da-f:]+\])(?::(\d{0,5}))?$/i;
const ENDS_IN_NUMBER = /(?:^|\.)(?:\d+|0x[\da-f]*)$/;
const MAX_NAME_LENGTH = 253;
const MAX_PORT = 65_535;

function isDottedQuad(name: string): boolean {
  const parts = name.split(".");
  return parts.length === 4 && parts.every((part) => /^(?:0|[1-9]\d{0,2})$/.test(part) && Number(part) < 256);
}

/** The one spelling of RFC 5952, so that comparing the text compares the address. */
function ipv6(address: string): string | Fault {
  const [head = [], tail, extra] = address.split("::").map((half) => (half ? half.split(":") : []));
  const omitted = tail ? Math.max(1, 8 - head.length - tail.length) : 0;
  const groups = [...head, ...Array<string>(omitted).fill("0"), ...(tail ?? [])];
  if (extra || groups.length !== 8 || groups.some((group) => group === "" || group.length > 4)) {
    return new Fault("the URL's IPv6 address is malformed");
  }
  const full = groups.map((group) => Number.parseInt(group, 16).toString(16)).join(":");
  if (/^(?:0:){5}(?:ffff:|0:(?!0:[01]$))/.test(full)) {
    return new Fault("the URL's host is an IPv4 address written as IPv6");
  }
  for (let zeros = 8; zeros > 1; zeros--) {
    const shortened = full.replace(new RegExp(`(?:^|:)0(?::0){${zeros - 1}}(?::|$)`), "::");
    if (shortened !== full) return `[${shortened}]`;
  }
  return `[${full}]`;
}

/** The host that every URL parser would find, or a fault where they could disagree. */
export function host(url: string): string | Fault {
  if (/[^ -~\xa0-\uffff]/.test(url)) return new Fault("the URL has a control character");
  const authority = AUTHORITY.exec(url)?.[1];
  if (!authority) return new Fault("not a URL with a host, such as https://example.com/");
  const [, written, port] = USER_HOST_PORT.exec(authority) ?? [];
  if (!written || Number(port) > MAX_PORT) {
    return new Fault("the URL's user, host or port is not in plain ASCII form, so programs could read it differently");
  }
  const name = written.toLowerCase().replace(/\.$/, "");
  if (name.length > MAX_NAME_LENGTH || /^$|^\.|\.\.|\.$/.test(name)) return new Fault("the URL's host is malformed");
  if (name.startsWith("[")) return ipv6(name.slice(1, -1));
  if (ENDS_IN_NUMBER.test(name) && !isDottedQuad(name)) {
    return new Fault("the URL's host is a number, but not four plain decimals such as 192.0.2.1");
  }
  return name;
}
