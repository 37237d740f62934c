import type { Session } from "../../../../runtime/agent/session.ts";
import { TOO_DEEP } from "../../../../runtime/json.ts";
import { INEXACT_NUMBER, keepsDigits, REPEATED_KEY } from "../../../../runtime/repair/read/strict.ts";
import { createAnchors } from "../../../enforce/protocol/anchors.ts";
import { dispatcher, type Target } from "../../../enforce/protocol/dispatcher.ts";
import { failure, unreadable } from "../../../enforce/protocol/messages.ts";
import { adopt } from "./adopt.ts";
import { makeBuiltIns } from "./built-ins.ts";
import { guestSessions } from "./sessions.ts";

/** Most long numerals are fractions, written as JavaScript writes them. */
const isExact = (numeral: string): boolean =>
  (numeral.includes(".") && `${+numeral}` === numeral) || keepsDigits(numeral);

/** Gives what glue.wat needs, in the order in which it numbers them. `timed` names the agents that need the time. */
export function serve(
  policy: Readonly<Record<string, Target>>,
  runtime: { readonly Session: typeof Session },
  timed: readonly string[],
): readonly unknown[] {
  makeBuiltIns();
  const sessions = guestSessions(runtime.Session, timed);
  return [
    dispatcher(Object.values(policy), { anchors: createAnchors({ adopt }), sessions }),
    (error: Error) => failure("bad-request", `The request is not JSON in UTF-8: ${error.message}`),
    isExact,
    sessions.distrustLast,
    failure("out-of-memory", "The policy ran out of memory"),
    failure("out-of-stack", "The policy ran out of stack"),
    unreadable(TOO_DEEP),
    unreadable(INEXACT_NUMBER),
    unreadable(REPEATED_KEY),
  ];
}
