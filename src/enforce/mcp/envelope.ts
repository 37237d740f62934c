import { parseOr } from "../../../runtime/json.ts";
import type { UnreadableLine } from "../../system/lines.ts";
import { isId, type Message } from "./peer.ts";

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const MEMBER = String.raw`\s*${STRING}\s*:\s*(?:${STRING}|[\w.+-]+)\s*`;
const LEADING = new RegExp(String.raw`^\s*\{((?:${MEMBER},)*)`);
const TRAILING = new RegExp(String.raw`((?:,${MEMBER})+)\}\s*$`);

/**
 * The `id` and `method` of a message that cannot be read whole, so that whoever waits for it can be told.
 * Only its `params`, `result` or `error` is large, so they stand at one end of the line or the other.
 */
export function envelopeOf({ head, tail }: UnreadableLine): Message {
  const { id, method } = {
    ...membersIn(`{${LEADING.exec(head)?.[1] ?? ""}"":0}`),
    ...membersIn(`{"":0${TRAILING.exec(tail)?.[1] ?? ""}}`),
  };
  return { id: isId(id) ? id : undefined, method };
}

const membersIn = (text: string): Message => parseOr(text, {}) as Message;
