export { acceptValid } from "./accept.ts";
export { repairJson } from "./read/payloads.ts";
export { repairValue } from "./repair.ts";
