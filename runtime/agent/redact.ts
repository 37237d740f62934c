import { Fault } from "../fault.ts";
import { maskSecrets } from "../ledger/mask.ts";
import { isSecretField } from "../ledger/secret-patterns.ts";
import { replaceAll, type Search } from "../values/find-all.ts";
import type { Redactor } from "./results.ts";

const MASK = "***";

export const redactSecrets: Redactor = (text, field) => (isSecretField(field) ? MASK : maskSecrets(text));

export const redactMatches =
  (search: Search): Redactor =>
  (text) => {
    const redacted = replaceAll(text, search, MASK);
    if (redacted instanceof Fault) throw new RangeError(redacted.cause);
    return redacted;
  };
