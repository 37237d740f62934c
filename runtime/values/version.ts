import type { Range } from "semver";
import { Fault } from "../fault.ts";
import { memoize } from "./memoize.ts";
import semver from "./semver.lazy.ts";

const MAX_RANGE_LENGTH = 1000;

const rangeOf = /* @__PURE__ */ memoize((text): Range | Fault => {
  const fault = new Fault("not a range of versions, such as ^1.2.0 or >=1.2.0 <2.0.0");
  // To npm an empty range is every version. Here it is more likely a setting that was left out.
  if (text.length > MAX_RANGE_LENGTH || text.split("||").some((part) => part.trim() === "")) return fault;
  try {
    return new (semver().Range)(text);
  } catch {
    return fault;
  }
});

export function satisfies(text: string, written: string): boolean | Fault {
  const [version, range] = [semver().parse(text), rangeOf(written)];
  if (range instanceof Fault) return range;
  return version ? range.test(version) : new Fault("not a semantic version, such as 1.2.3");
}
