import { version } from "../../system/version.ts";
import type { Failure, Request } from "../protocol/messages.ts";

export const STATUS: Readonly<Record<Failure["code"], number>> = {
  "bad-request": 400,
  unauthorized: 401,
  forbidden: 403,
  "not-found": 404,
  "too-large": 413,
  "too-many": 429,
  "out-of-memory": 500,
  "out-of-stack": 500,
  unavailable: 503,
};

const FIELDS: Readonly<Record<keyof Request, object>> = {
  call: {
    type: "string",
    description:
      "describe, anchor, release or end; RULESET.check, .validate or .guard; CONTRACT.is or .repair; " +
      "COMMANDS.decide; AGENT.user, .admit, .approve, .refuse, .withdraw or .settle",
  },
  input: { description: "The proposal, model output, command, user's message or tool's arguments" },
  state: { description: "The ground truth that rules read" },
  anchor: { type: "integer", format: "int64", description: "In place of state: the number that an anchor call gave" },
  options: { type: "object", description: "For guard, repair and decide" },
  session: { type: "string", minLength: 1, description: "For an agent's calls, and end: the conversation" },
  tool: { type: "string", minLength: 1, description: "For admit: the tool's name" },
  id: { type: "string", minLength: 1, description: "The id in admit's verdict; or, for admit, the host's own" },
  result: { description: "For settle: what the tool returned" },
  error: { description: "For settle: what the tool threw" },
  now: { type: "number", description: "For an agent's calls: milliseconds since 1970, in place of the server's time" },
};

const TEXTS = { type: "array", items: { type: "string" } };

const ref = (name: string): object => ({ $ref: `#/components/schemas/${name}` });
const json = (schema: object): object => ({ "application/json": { schema } });
const record = (required: object, optional: object = {}): object => ({
  type: "object",
  required: Object.keys(required),
  properties: { ...required, ...optional },
});

const SCHEMAS = {
  Request: { type: "object", required: ["call"], properties: FIELDS, additionalProperties: false },
  Verdict: record(
    { decision: { enum: ["allow", "confirm", "deny"] }, policyHash: { type: "string" } },
    {
      valid: { type: "boolean" },
      failed: TEXTS,
      errors: TEXTS,
      warnings: TEXTS,
      feedback: { type: "string", description: "For the model" },
      value: { description: "The repaired proposal or arguments, which are the ones to act on" },
      id: { type: "string" },
    },
  ),
  Settlement: record(
    { outcome: { enum: ["succeeded", "failed"] }, withheld: { type: "boolean" }, failed: TEXTS, warnings: TEXTS },
    { result: { description: "What the model may see" }, error: { description: "The error, after redaction" } },
  ),
  Success: record({ result: { anyOf: [{ type: "boolean" }, ref("Verdict"), ref("Settlement"), { type: "object" }] } }),
  Failure: record({ error: record({ code: { enum: Object.keys(STATUS) }, message: { type: "string" } }) }),
};

export const openApi = (): object => ({
  openapi: "3.1.0",
  info: { title: "shield serve", version },
  security: [{ token: [] }],
  paths: {
    "/v1/call": {
      post: {
        operationId: "call",
        summary: "Make one request of the policy",
        requestBody: { required: true, content: json(ref("Request")) },
        responses: {
          200: { description: "The answer, which may be a denial", content: json(ref("Success")) },
          default: { description: "No answer. Treat it as a refusal.", content: json(ref("Failure")) },
        },
      },
    },
    "/health": {
      get: {
        operationId: "health",
        security: [],
        responses: {
          200: {
            description: "The server is up. It is stale while a broken policy leaves an earlier one in force.",
            content: json(record({ status: { enum: ["ok", "stale"] } })),
          },
        },
      },
    },
  },
  components: { securitySchemes: { token: { type: "http", scheme: "bearer" } }, schemas: SCHEMAS },
});
