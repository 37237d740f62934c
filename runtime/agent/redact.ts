import { Fault } from "../fault.ts";
import { MASK } from "../ledger/mask/sheet.ts";
import { isSecretField, maskText } from "../ledger/mask/text.ts";
import { replaceAll, type Search } from "../values/find-all.ts";
import type { Redactor } from "./results.ts";

export const redactSecrets: Redactor = (text, field) => (isSecretField(field) ? MASK : maskText(text));

export const redactMatches =
  (search: Search): Redactor =>
  (text) => {
    const redacted = replaceAll(text, search, MASK);
    if (redacted instanceof Fault) throw new RangeError(redacted.cause);
    return redacted;
  };
