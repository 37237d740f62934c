export type { Key } from "./keys.ts";
export { attest, type Receipt, type ReceiptInputs, verifyReceipt } from "./receipt.ts";
