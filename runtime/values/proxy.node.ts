import { types } from "node:util";

export const isProxy: (value: object) => boolean = types.isProxy;
