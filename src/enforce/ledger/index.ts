import type { Config } from "../config/schema.ts";
import { Ledger } from "./ledger.ts";

export { Ledger, type LedgerOptions } from "./ledger.ts";

/** The ledger that `[audit]` names, unless it is switched off. */
export function configuredLedger({ audit }: Config): Ledger | undefined {
  return audit.enabled ? new Ledger(audit) : undefined;
}
