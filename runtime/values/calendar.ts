import { Fault } from "../fault.ts";
import type { Exact } from "./fraction.ts";
import { memoize } from "./memoize.ts";
import { floor } from "./numbers.ts";

type LocalTime = Readonly<Record<"year" | "month" | "day" | "weekday" | "hour" | "minute", number>>;

/** The years 1 to 9999. */
const FIRST_INSTANT = -62_135_596_800_000;
const LAST_INSTANT = 253_402_300_799_999;

const OFFSET = /^([+-])([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?$/;

/** The milliseconds by which a zone such as `UTC` or `+05:30` is ahead of UTC. Absent for any other zone. */
export function fixedOffset(zone: string): number | undefined {
  if (zone === "UTC") return 0;
  const [, sign, hours, minutes, seconds = 0] = OFFSET.exec(zone) ?? [];
  return sign
    ? (sign === "-" ? -1000 : 1000) * ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds))
    : undefined;
}

function calendar(time: Exact, offsetAt: (instant: number) => number | undefined): LocalTime | Fault {
  const instant = floor(time);
  if (typeof instant !== "number" || instant < FIRST_INSTANT || instant > LAST_INSTANT)
    return new Fault("the time is not in the years 1 to 9999");
  const offset = offsetAt(instant);
  if (offset === undefined) return new Fault("not a time zone that is known here, such as Europe/Paris, UTC or +05:30");
  const date = new Date(instant + offset);
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    weekday: date.getUTCDay() || 7,
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
  };
}

/** It needs no zone data. */
export const localAtOffset = (time: Exact, zone: string): LocalTime | Fault => calendar(time, () => fixedOffset(zone));

const offsetsIn = /* @__PURE__ */ memoize((zone): ((instant: number) => number | undefined) => {
  const fixed = fixedOffset(zone);
  // Engines also take abbreviations, but read `BST` as Bangladesh and `EST` as a zone without summer time.
  if (fixed !== undefined || !zone.includes("/")) return () => fixed;
  try {
    const { format } = new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
    return (instant) => fixedOffset(format(instant).split("GMT")[1]?.replace("\u2212", "-") || "UTC");
  } catch {
    return () => undefined;
  }
});

export const localInZone = (time: Exact, zone: string): LocalTime | Fault => calendar(time, offsetsIn(zone));
