// What the doors with an agent loop share: a model that follows the steps, and the tools that it calls.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { toolGuard } from "../../src/enforce/llm.ts";
import { CONVERSATIONS, STATE } from "./conversations.ts";
import { agent, type Call, type Step } from "./door.ts";

/** The frameworks that are large, or that ask for a newer Node, are installed by `npm ci --prefix test/doors/peers`. */
export const peers = existsSync(join(import.meta.dirname, "peers/node_modules"))
  ? await import("./peers/index.ts")
  : undefined;

const names = Object.values(CONVERSATIONS).flatMap((steps) => steps.flatMap((step) => step.tool ?? []));

/** Each tool's name and schema. */
export const TOOLS = [...new Set(names)].map((name) => {
  const shapes = {
    refund: { order_id: z.string(), amount: z.number() },
    send_email: { to: z.array(z.string()) },
    get_order: { id: z.string() },
  };
  return [name, z.object(shapes[name] ?? {})] as const;
});

export const asText = (result: unknown): string => (typeof result === "string" ? result : JSON.stringify(result));

/** An MCP server's answer. Lists come only as text, and objects as structured content too. */
export function asMcpResult(result: unknown) {
  const isStructured = typeof result === "object" && !Array.isArray(result);
  return { content: [{ type: "text", text: asText(result) }], ...(isStructured && { structuredContent: result }) };
}

export class Script {
  /** The call that the model made last. */
  call: Call | undefined;
  readonly #steps: Step[];
  readonly #session = randomUUID();

  constructor(steps: readonly Step[]) {
    this.#steps = typeof steps[0] === "string" ? [...steps] : ["Hello", ...steps];
  }

  /** A new one for each request, as on a server. */
  guard() {
    return toolGuard({ agent, state: STATE, session: this.#session });
  }

  /** The user's messages. The loop must run to its end after each. */
  *prompts(): Generator<string> {
    while (typeof this.#steps[0] === "string") yield this.#steps.shift() as string;
  }

  /** The model's turn: it sees what its last call gave, and makes the next, if the user is not to speak first. */
  next(lastOutput: unknown): (Pick<Call, "tool" | "arguments"> & { id: string }) | undefined {
    this.call?.show(lastOutput);
    this.call = typeof this.#steps[0] === "object" ? (this.#steps.shift() as Call) : undefined;
    return this.call && { ...this.call, id: `call_${this.#steps.length}` };
  }
}
