import { feedback } from "../feedback.ts";
import { own } from "../json.ts";
import { showThrown } from "../values/show.ts";
import { pathText } from "./path.ts";
import type { Repair, RepairReport, Schema, Violation } from "./types.ts";

export const accepted = (value: unknown, repairs: readonly Repair[]): RepairReport => ({
  status: repairs.length > 0 ? "repaired" : "valid",
  ok: true,
  value,
  repairs,
  violations: [],
  feedback: "",
});

export function refused(
  violations: readonly Violation[],
  partial?: unknown,
  repairs: readonly Repair[] = [],
): RepairReport {
  // Reading the text and filling a default mend no violation.
  const mendedSome = repairs.some(({ from }) => from !== undefined);
  return {
    status: mendedSome ? "partial" : "failed",
    ok: false,
    ...(partial === undefined ? {} : { partial }),
    repairs,
    violations,
    feedback: feedback(
      "deny",
      violations.map(({ message }) => message),
    ),
  };
}

export const unreadable = (cause: string): RepairReport =>
  refused([{ path: "", code: "unreadable", message: `The proposal cannot be read: ${cause}` }]);

/** For what a getter, a cycle or a caller's own code throws. */
export function crashed(error: unknown): RepairReport {
  const message = "The proposal could not be checked: an error was thrown";
  return { ...refused([{ path: "", code: "error", message }]), details: [showThrown(error)] };
}

/** The report for a valid value, with its defaults filled. */
export function acceptWithDefaults(schema: Schema, value: unknown, repairs: Repair[]): RepairReport {
  const filled = schema.fill ? schema.fill(value) : value;
  // An imported schema's default need not be valid by that schema.
  if (filled === value || (schema.refinements && !schema.is(filled))) return accepted(value, repairs);
  listDefaults(value, filled, "", repairs);
  return accepted(filled, repairs);
}

function listDefaults(given: unknown, filled: unknown, path: string, repairs: Repair[]): void {
  if (given === undefined) return void repairs.push({ path, strategy: "default", to: filled, confidence: 1 });
  for (const key of Object.keys(filled as object)) {
    const [before, after] = [own(given as object, key), own(filled as object, key)];
    if (!Object.is(before, after))
      listDefaults(before, after, pathText([Array.isArray(filled) ? Number(key) : key], path), repairs);
  }
}
