import { posix } from "node:path";
import { z } from "zod";
import {
  ajv,
  between,
  cel,
  example,
  fromState,
  jsonLogic,
  parsed,
  pick,
  proposals,
  v,
  type Workload,
  withoutContracts,
  zod,
} from "./workload.ts";

const state = parsed({
  allowed_actions: ["read", "write", "list", "search"],
  restricted_paths: ["/etc", "/root", "/var/lib"],
  cwd: "/home/dev",
  budget_remaining: 25,
  min_confidence: 0.6,
});

const RESTRICTED = `^(${state.restricted_paths.join("|")})(/|$)`;

/** Only a path that needs it is normalised. */
function isOpen(target = "."): boolean {
  const path = /^[^/]|\/[./]/.test(target) ? posix.resolve(state.cwd, target) : target;
  return !state.restricted_paths.some(
    (folder) => path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/"),
  );
}

export const agent: Workload = {
  name: "agent",
  policy: example("agent"),
  untyped: withoutContracts(example("agent"))
    .replace("proposal.target.within", '(proposal.target ?? ".").within')
    .replace("require proposal.cost", "require (proposal.cost ?? 0)"),
  fields: { action: "string", target: "string?", cost: "number?", confidence: "number" },
  state,
  proposals: proposals(
    1024,
    () => ({
      action: pick(state.allowed_actions),
      target: pick(["/home/dev/app/main.ts", "/tmp/report.txt", "/var/log/app.log", "src/index.ts", undefined]),
      cost: pick([between(1, 2400) / 100, between(1, 2400) / 100, undefined]),
      confidence: between(60, 99) / 100,
    }),
    [
      () => ({ action: "delete" }),
      () => ({ target: pick(["/etc/passwd", "/tmp/../etc/passwd", "../../etc/passwd"]) }),
      () => ({ cost: 99.5 }),
      () => ({ confidence: 0.2 }),
    ],
  ),
  handWritten: (p) =>
    state.allowed_actions.includes(p.action) &&
    isOpen(p.target) &&
    (p.cost ?? 0) <= state.budget_remaining &&
    p.confidence >= state.min_confidence,
  peers: () => ({
    "json-logic-engine": jsonLogic(
      [
        { in: [v("p.action"), v("s.allowed_actions")] },
        { "!": { test: [RESTRICTED, { resolve: [v("s.cwd"), { var: ["p.target", "."] }] }] } },
        { "<=": [{ var: ["p.cost", 0] }, v("s.budget_remaining")] },
        { ">=": [v("p.confidence"), v("s.min_confidence")] },
      ],
      state,
    ),
    zod: zod(
      z.strictObject({
        action: z.enum(state.allowed_actions),
        target: z.string().default(".").refine(isOpen),
        cost: z.number().max(state.budget_remaining).default(0),
        confidence: z.number().min(state.min_confidence),
      }),
    ),
    Ajv: ajv(
      {
        required: ["action", "confidence"],
        properties: {
          action: { enum: fromState("allowed_actions") },
          target: { type: "string" },
          cost: { type: "number", maximum: fromState("budget_remaining") },
          confidence: { type: "number", minimum: fromState("min_confidence") },
        },
      },
      state,
      (p) => isOpen(p.target),
    ),
    "cel-js": cel(
      [
        `p.action in s.allowed_actions && !resolve(s.cwd, has(p.target) ? p.target : ".").matches("${RESTRICTED}")`,
        "(!has(p.cost) || p.cost <= s.budget_remaining) && p.confidence >= s.min_confidence",
      ],
      state,
    ),
  }),
};
