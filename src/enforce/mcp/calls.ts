import type { Ending } from "../../../runtime/agent/types.ts";
import { feedback } from "../../../runtime/feedback.ts";
import { isObject } from "../../../runtime/json.ts";
import { escapeControls } from "../../../runtime/values/index.ts";
import { messageOf } from "../../system/errors.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { type Fate, Pipeline } from "../pipeline/pipeline.ts";
import type { CallRuling } from "../sessions/conversation.ts";
import { Runner, type ToolPipeline } from "../tools/runner.ts";
import type { Catalog } from "./catalog.ts";
import { type Call, type JudgeOptions, mcpJudge } from "./judge.ts";
import { INVALID_PARAMS, INVALID_REQUEST, isId, type Message, type Peer, type Response } from "./peer.ts";
import { routeOf } from "./routes.ts";

export interface CallOptions extends JudgeOptions {
  readonly ledger?: Ledger;
}

/** Takes each `tools/call` from the client's request to the answer that it gets. */
export class Calls {
  /** Whether the client has said that it can put a question to its user. */
  canElicit = false;
  readonly #client: Peer;
  readonly #server: Peer;
  readonly #options: CallOptions;
  readonly #pipeline: ToolPipeline<Call>;
  readonly #runner = new Runner();
  readonly #open = new Map<unknown, { readonly cancel: AbortController; readonly done: Promise<void> }>();

  constructor(client: Peer, server: Peer, catalog: Catalog, options: CallOptions) {
    this.#client = client;
    this.#server = server;
    this.#options = options;
    this.#pipeline = new Pipeline(mcpJudge(catalog, options), {
      decided: (ruling, fate) => this.#record(ruling, fate),
    });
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
    let response: Response | undefined;
    try {
      const ended = await this.#runner.run(this.#pipeline, call, {
        turn: typeof routeOf(tool, routes) === "object" ? "hold" : "wait",
        signal,
        approver: this.canElicit ? (ruling) => this.#elicit(ruling, signal) : undefined,
        execute: async (judged) => {
          wasSent = true;
          response = await this.#server.exchange(
            { ...request, params: { ...request.params, arguments: judged } },
            signal,
          );
          return endingOf(response);
        },
      });
      if (ended && "refused" in ended) refuse(ended.feedback);
      else if (response) this.#client.forward(response.line);
      else throw ended?.error;
    } catch (error) {
      if (signal.aborted) return;
      warn(`${tool}: ${messageOf(error)}`);
      if (wasSent) refuse(`The call was sent, but its result is not known: ${messageOf(error)}`);
      else refuse(feedback("deny", ["The call did not run; the user can find the cause in this server's log"]));
    }
  }

  async #elicit({ verdict: { tool, value, errors } }: CallRuling, signal: AbortSignal): Promise<boolean> {
    const lines = [`Allow this call to ${tool}?`, JSON.stringify(value), ...errors.map((error) => `- ${error}`)];
    const message = lines.map(escapeControls).join("\n");
    const question = { message, requestedSchema: { type: "object", properties: {} } };
    const answer = await this.#client.ask("elicitation/create", question, signal).catch(() => undefined);
    return answer?.action === "accept";
  }

  // The arguments stay out of the ledger: they can be whole files, or personal data.
  async #record({ verdict, asked }: CallRuling, fate: Fate): Promise<void> {
    const { ledger, warn } = this.#options;
    const { decision, failed } = asked ?? verdict;
    const argv = ["mcp", verdict.tool];
    for (const detail of verdict.details ?? []) warn(`${verdict.tool}: ${detail}`);
    const note = decision === "confirm" ? (fate === "runs" ? "confirmed" : "not confirmed") : undefined;
    if (verdict.policyHash) await ledger?.appendVerdict({ ...verdict, decision, failed }, { argv, note });
    else await ledger?.append({ decision, argv, note: verdict.valid ? "--pass" : undefined, data: { failed } });
  }
}

function endingOf({ message: { result, error } }: Response): Ending | undefined {
  if (!isObject(result)) return { error: error ?? "it gave no result" };
  // A task has only been started.
  return isObject(result.task) && result.isError !== true ? undefined : { result };
}
