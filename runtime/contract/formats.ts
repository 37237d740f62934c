// No expression here repeats a group without bound, so each takes linear time and constant stack.

const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const TIME = /^([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(?:z|([+-])([01]\d|2[0-3]):([0-5]\d))$/i;
const DURATION = /^P(?:\d+W|(?=.)(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=.)(?:\d+H)?(?:\d+M)?(?:\d+S)?)?)$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const LABEL = /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/i;
const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\.){3}(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)$/;
const MAILBOX = /^([\w!#$%&'*+/=?^`{|}~.-]{1,64})@(.{1,253})$/;
const URI_PARTS = /^(?:([^:/?#]*):)?(?:\/\/([^/?#]*))?(.*)$/s;
const AUTHORITY = /^(?:[\w.~!$&'()*+,;=:%-]*@)?(?:\[([\da-f:.]+)\]|([\w.~!$&'()*+,;=%-]*))(?::\d*)?$/i;
const AFTER_AUTHORITY = /^[\w.~!$&'()*+,;=:@/?%-]*(?:#[\w.~!$&'()*+,;=:@/?%-]*)?$/;
const MINUTES_PER_DAY = 1440;

export function isDate(text: string): boolean {
  const [, year = 0, month = 0, day = 0] = DATE.exec(text)?.map(Number) ?? [];
  const isLeapYear = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return day >= 1 && day <= ([31, isLeapYear ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] ?? 0);
}

export function isTime(text: string): boolean {
  const [matched, hour, minute, second, sign, zoneHour = 0, zoneMinute = 0] = TIME.exec(text) ?? [];
  if (second !== "60") return matched !== undefined;
  // A leap second ends the UTC day.
  const offset = (sign === "-" ? -1 : 1) * (Number(zoneHour) * 60 + Number(zoneMinute));
  return (Number(hour) * 60 + Number(minute) - offset + 1) % MINUTES_PER_DAY === 0;
}

export const isDateTime = (text: string): boolean =>
  (text[10] === "T" || text[10] === "t") && isDate(text.slice(0, 10)) && isTime(text.slice(11));

export const isDuration = (text: string): boolean => DURATION.test(text);

export const isUuid = (text: string): boolean => UUID.test(text);

export const isHostname = (text: string): boolean =>
  text.length <= 253 && text.split(".").every((label) => LABEL.test(label));

export function isEmail(text: string): boolean {
  const [, mailbox = "", domain = ""] = MAILBOX.exec(text) ?? [];
  return !/^\.|\.\.|\.$/.test(mailbox) && domain.includes(".") && isHostname(domain);
}

export const isIpv4 = (text: string): boolean => IPV4.test(text);

export function isIpv6(text: string): boolean {
  if (text.length > 45) return false;
  const lastGroup = text.lastIndexOf(":") + 1;
  const halves = (isIpv4(text.slice(lastGroup)) ? `${text.slice(0, lastGroup)}0:0` : text).split("::");
  const groups = halves.flatMap((half) => (half ? half.split(":") : []));
  const isComplete = halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
  return isComplete && groups.every((group) => /^[\da-f]{1,4}$/i.test(group));
}

/** The scheme and host of an RFC 3986 reference, if the text is one. */
function parseReference(text: string): { scheme: string | undefined; host: string | undefined } | undefined {
  const [, scheme, authority = "", rest = ""] = URI_PARTS.exec(text) ?? [];
  const [matched, address, name] = AUTHORITY.exec(authority) ?? [];
  const isValid =
    (scheme === undefined || /^[a-z][a-z\d+.-]*$/i.test(scheme)) &&
    matched !== undefined &&
    (address === undefined || isIpv6(address)) &&
    AFTER_AUTHORITY.test(rest) &&
    !/%(?![\da-f]{2})/i.test(text);
  return isValid ? { scheme, host: address ?? name } : undefined;
}

export const isUriReference = (text: string): boolean => parseReference(text) !== undefined;

export const isUri = (text: string): boolean => parseReference(text)?.scheme !== undefined;

export const isUrl = (text: string): boolean => /^https?:/i.test(text) && Boolean(parseReference(text)?.host);

export const isJsonPointer = (text: string): boolean => (text === "" || text[0] === "/") && !/~(?![01])/.test(text);
