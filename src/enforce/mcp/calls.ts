import { feedback } from "../../../runtime/feedback.ts";
import { isObject } from "../../../runtime/json.ts";
import { escapeControls } from "../../../runtime/values/index.ts";
import { messageOf } from "../../system/errors.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { CallOutcome } from "../tools/history.ts";
import { ToolSession } from "../tools/session.ts";
import type { Catalog } from "./catalog.ts";
import { type Call, judgeCall, type Ruling } from "./judge.ts";
import { INVALID_PARAMS, INVALID_REQUEST, isId, type Message, type Peer, type Response } from "./peer.ts";
import { type Routes, rulesetName } from "./routes.ts";

export interface CallOptions {
  readonly routes: Routes;
  readonly state?: () => unknown;
  readonly ledger?: Ledger;
  warn(message: string): void;
}

/** Takes each `tools/call` from the client's request to the answer that it gets. */
export class Calls {
  /** Whether the client has said that it can put a question to its user. */
  canElicit = false;
  readonly #client: Peer;
  readonly #server: Peer;
  readonly #catalog: Catalog;
  readonly #options: CallOptions;
  readonly #session: ToolSession;
  readonly #open = new Map<unknown, { readonly cancel: AbortController; readonly done: Promise<void> }>();

  constructor(client: Peer, server: Peer, catalog: Catalog, options: CallOptions) {
    this.#client = client;
    this.#server = server;
    this.#catalog = catalog;
    this.#options = options;
    this.#session = new ToolSession(options.state);
  }

  start(request: Message, flaw?: string): void {
    const { id, params } = request;
    const tool = params?.name;
    if (!isId(id)) this.#options.warn("a tools/call without an id was dropped");
    else if (this.#open.has(id))
      this.#client.send({ id, error: { code: INVALID_REQUEST, message: "This id is in use" } });
    else if (typeof tool !== "string")
      this.#client.send({ id, error: { code: INVALID_PARAMS, message: "No tool is named" } });
    else {
      const cancel = new AbortController();
      const call = { tool, arguments: params?.arguments ?? {}, flaw, signal: cancel.signal };
      this.#open.set(id, { cancel, done: this.#answer(request, call).finally(() => this.#open.delete(id)) });
    }
  }

  /** False if the id is not that of an open call. */
  cancel(id: unknown): boolean {
    this.#open.get(id)?.cancel.abort();
    return this.#open.has(id);
  }

  async settled(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ done }) => done));
  }

  async #answer(request: Message, call: Call): Promise<void> {
    const { tool, signal } = call;
    const { routes, warn } = this.#options;
    const refuse = (text: string): void =>
      this.#client.send({ id: request.id, result: { content: [{ type: "text", text }], isError: true } });
    let wasSent = false;
    try {
      const answer = await this.#session.call({
        ...call,
        exclusive: Object.hasOwn(routes.rulesets, rulesetName(tool)),
        judge: (state) => judgeCall(call, state, this.#catalog, this.#options),
        approve: this.canElicit ? (ruling) => this.#elicit(call, ruling) : undefined,
        record: (ruling, cleared) => this.#record(call, ruling, cleared),
        run: (judged) => {
          wasSent = true;
          return this.#server.exchange({ ...request, params: { ...request.params, arguments: judged } }, signal);
        },
        outcomeOf,
      });
      if ("refused" in answer) refuse(answer.feedback);
      else this.#client.forward(answer.line);
    } catch (error) {
      if (signal.aborted) return;
      warn(`${tool}: ${messageOf(error)}`);
      if (wasSent) refuse(`The call was sent, but its result is not known: ${messageOf(error)}`);
      else refuse(feedback("deny", [`The call did not run: ${messageOf(error)}`]));
    }
  }

  async #elicit({ tool, signal }: Call, { value, errors }: Ruling): Promise<boolean> {
    const lines = [`Allow this call to ${tool}?`, JSON.stringify(value), ...errors.map((error) => `- ${error}`)];
    const message = lines.map(escapeControls).join("\n");
    const question = { message, requestedSchema: { type: "object", properties: {} } };
    const answer = await this.#client.ask("elicitation/create", question, signal).catch(() => undefined);
    return answer?.action === "accept";
  }

  // The arguments stay out of the ledger: they can be whole files, or personal data.
  async #record({ tool }: Call, ruling: Ruling, cleared: boolean): Promise<void> {
    const { ledger } = this.#options;
    const { decision, failed } = ruling;
    const argv = ["mcp", tool];
    const note = decision === "confirm" ? (cleared ? "confirmed" : "not confirmed") : undefined;
    if ("policyHash" in ruling) await ledger?.appendVerdict(ruling, { argv, note });
    else await ledger?.append({ decision, argv, note: cleared ? "--pass" : undefined, data: { failed } });
  }
}

function outcomeOf({ message: { result } }: Response): CallOutcome {
  if (!isObject(result) || result.isError === true) return "failed";
  // A task has only been started.
  return isObject(result.task) ? "unknown" : "succeeded";
}
