export { acceptValid } from "./accept.ts";
export { repairJson } from "./read/answer.ts";
export { repairValue } from "./repair.ts";
