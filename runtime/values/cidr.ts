import type { IPv4, IPv6 } from "ipaddr.js";
import { Fault } from "../fault.ts";
import ipaddr from "./ipaddr.lazy.ts";
import { memoize } from "./memoize.ts";

interface Range {
  readonly address: IPv4 | IPv6;
  readonly bits: number;
}

/** The library also reads octal, hexadecimal, short forms, zones and `::192.0.2.1`, on which programs disagree. */
const PLAIN = /^(?:[\da-f:]{2,39}|(?:(?!::\d+\.)[\da-f:]{1,29}:)?(?:(?:0|[1-9]\d{0,2})\.){3}(?:0|[1-9]\d{0,2}))$/i;
const MAPPED_BITS = 96;

/** An IPv4 address or range that is written as IPv6, `::ffff:192.0.2.1`, is taken for what it stands for. */
function read(text: string, prefix?: number): Range | undefined {
  if (!PLAIN.test(text) || !/[.:]/.test(text)) return undefined;
  const { IPv4, IPv6 } = ipaddr();
  try {
    if (!text.includes(":")) return (prefix ?? 0) > 32 ? undefined : { address: IPv4.parse(text), bits: prefix ?? 32 };
    const [address, bits] = [IPv6.parse(text), prefix ?? 128];
    if (bits > 128) return undefined;
    const isMapped = bits >= MAPPED_BITS && address.isIPv4MappedAddress();
    return isMapped ? { address: address.toIPv4Address(), bits: bits - MAPPED_BITS } : { address, bits };
  } catch {
    return undefined;
  }
}

export const readRange = /* @__PURE__ */ memoize((text): Range | Fault => {
  const [, address = "", prefix] = /^([^/]+)(?:\/(0|[1-9]\d{0,2}))?$/.exec(text) ?? [];
  return (
    read(address, prefix === undefined ? undefined : Number(prefix)) ??
    new Fault("not a range of addresses, such as 10.0.0.0/8 or fd00::/8")
  );
});

export const covers = (outer: Range, { address, bits }: Range): boolean =>
  address.kind() === outer.address.kind() && bits >= outer.bits && address.match(outer.address, outer.bits);

export function inCidr(ip: string, cidr: string): boolean | Fault {
  const [address, range] = [read(ip), readRange(cidr)];
  if (range instanceof Fault) return range;
  return address ? covers(range, address) : new Fault("not a plain IP address, such as 192.0.2.1 or 2001:db8::1");
}
