export { acceptValid } from "./accept.ts";
export { Preview } from "./preview.ts";
export { repairJson } from "./read/answer.ts";
export { repairValue } from "./repair.ts";
