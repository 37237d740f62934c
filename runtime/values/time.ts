import { Fault } from "../fault.ts";
import { add } from "./exact.ts";
import type { Exact } from "./fraction.ts";

const ISO_8601 =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ]([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,9}))?)?(?:Z|([+-])([01]\d|2[0-3])(?::?([0-5]\d))?)?)?$/i;

// `Date.UTC` reads the years 0 to 99 as 19xx. The calendar repeats every 400 years, so shifting by that is safe.
const CYCLE_YEARS = 400;
const CYCLE_MILLISECONDS = 12_622_780_800_000;

const midnight = (year: number, month: number, day: number): number =>
  Date.UTC(year + CYCLE_YEARS, month - 1, day) - CYCLE_MILLISECONDS;

/** Milliseconds since 1970. `Date.parse` is no use here: engines differ, and it reads a missing zone as local. */
export function time(text: string): Exact | Fault {
  const match = ISO_8601.exec(text);
  if (!match) return new Fault("not an ISO 8601 date or time, such as 2031-05-01 or 2031-05-01T09:00:00Z");
  const field = (group: number): number => Number(match[group] ?? 0);
  const year = field(1);
  const month = field(2);
  const day = field(3);
  const start = midnight(year, month, day);
  if (month < 1 || month > 12 || day < 1 || (day > 28 && start >= midnight(year, month + 1, 1))) {
    return new Fault("the calendar has no such date");
  }
  const zoneMinutes = (match[8] === "-" ? -1 : 1) * (field(9) * 60 + field(10));
  const whole = start + ((field(4) * 60 + field(5) - zoneMinutes) * 60 + field(6)) * 1000;
  return match[7] ? add(whole, Number(match[7].padEnd(9, "0")) / 1e6) : whole;
}
