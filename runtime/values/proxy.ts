import { readsProto } from "../json.ts";

const PARENT = {};
const RECEIVER: object = /* @__PURE__ */ Object.create(PARENT);

/**
 * Only Node can tell every proxy. Elsewhere this finds those whose `get` answers by itself, since an ordinary object
 * passes the receiver on to the getter of `__proto__`.
 */
export const isProxy = (value: object): boolean =>
  readsProto &&
  "__proto__" in value &&
  !Object.hasOwn(value, "__proto__") &&
  Reflect.get(value, "__proto__", RECEIVER) !== PARENT;
