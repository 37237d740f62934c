import type { Ending, Settlement } from "../../../runtime/agent/types.ts";
import { feedback } from "../../../runtime/feedback.ts";
import { isObject } from "../../../runtime/json.ts";
import { escapeControls } from "../../../runtime/values/index.ts";
import { messageOf } from "../../system/errors.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { type Fate, Pipeline } from "../pipeline/pipeline.ts";
import type { CallRuling, Ticket } from "../sessions/conversation.ts";
import { mcpError } from "../tools/content.ts";
import { Runner, type ToolPipeline } from "../tools/runner.ts";
import type { Catalog } from "./catalog.ts";
import { type Call, type JudgeOptions, mcpJudge } from "./judge.ts";
import {
  capabilitiesIn,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  INVALID_REQUEST,
  isId,
  type Message,
  type Peer,
  type Response,
  senderOf,
} from "./peer.ts";
import { endingOf, type Results } from "./results.ts";
import { Rounds } from "./rounds.ts";

export interface CallOptions extends JudgeOptions {
  readonly ledger?: Ledger;
}

/** A call can take several requests, where `input_required` asks for more. */
interface OpenCall extends Call {
  readonly cancel: AbortController;
  /** The latest. It is owed an answer while its id is open. */
  request: Message;
  sent?: { readonly arguments: unknown; readonly ticket: Ticket };
}

/** Takes each `tools/call` from the client's request to the answer that it gets. */
export class Calls {
  /** What the client said of itself in `initialize`. */
  capabilities: unknown;
  readonly #client: Peer;
  readonly #server: Peer;
  readonly #results: Results;
  readonly #options: CallOptions;
  readonly #pipeline: ToolPipeline<Call>;
  readonly #runner = new Runner();
  readonly #rounds = new Rounds<OpenCall>();
  readonly #open = new Map<unknown, OpenCall>();
  readonly #unfinished = new Set<Promise<unknown>>();

  constructor(client: Peer, server: Peer, catalog: Catalog, results: Results, options: CallOptions) {
    this.#client = client;
    this.#server = server;
    this.#results = results;
    this.#options = options;
    this.#pipeline = new Pipeline(mcpJudge(catalog, options), {
      decided: (ruling, fate) => record(ruling, fate, options),
    });
  }

  start(request: Message, flaw?: string): void {
    const { id, params } = request;
    const tool = params?.name;
    const reject = (code: number, message: string): void => this.#client.send({ id, error: { code, message } });
    if (!isId(id)) this.#options.warn("a tools/call without an id was dropped");
    else if (this.#open.has(id)) reject(INVALID_REQUEST, "This id is in use");
    else if (typeof tool !== "string") reject(INVALID_PARAMS, "No tool is named");
    else if (params?.requestState === undefined) {
      const cancel = new AbortController();
      const call = { tool, arguments: params?.arguments ?? {}, flaw, request, cancel, signal: cancel.signal };
      this.#open.set(id, call);
      const done: Promise<unknown> = this.#answer(call).finally(() => this.#unfinished.delete(done));
      this.#unfinished.add(done);
    } else {
      const call = flaw ? undefined : this.#rounds.resume(request);
      if (!call) reject(INVALID_PARAMS, "This requestState has expired, or is not for this call");
      else this.#open.set(id, Object.assign(call, { request }));
    }
  }

  /** False if the id is not that of an open call. */
  cancel(id: unknown): boolean {
    this.#open.get(id)?.cancel.abort();
    return this.#open.has(id);
  }

  /** For when the client will send nothing more. */
  async finish(): Promise<void> {
    this.#rounds.close();
    await Promise.all(this.#unfinished);
  }

  async #answer(call: OpenCall): Promise<void> {
    try {
      await this.#run(call);
    } catch (error) {
      if (call.signal.aborted) return;
      // The cause can quote the state, a path or the result.
      this.#options.warn(`${call.tool}: ${messageOf(error)}`);
      const cause = "the user can find the cause in this server's log";
      if (call.sent) this.#refuse(call, `The call was sent, but its result is not known; ${cause}`);
      else this.#refuse(call, feedback("deny", [`The call did not run; ${cause}`]));
    } finally {
      this.#close(call);
    }
  }

  async #run(call: OpenCall): Promise<void> {
    const { tool, signal } = call;
    const { agent, routes } = this.#options;
    let response: Response | undefined;
    const send = async (input?: object): Promise<Ending | undefined> => {
      const { arguments: args, ticket } = call.sent as NonNullable<OpenCall["sent"]>;
      const { requestState, inputResponses, ...params } = call.request.params ?? {};
      this.#results.calling(tool);
      const request = { ...call.request, params: { ...params, ...input, arguments: args } };
      response = await this.#server.exchange(request, signal);
      const { result } = response.message;
      const settle = (ending: Ending) => this.#pipeline.settle(ticket, ending);
      const goesOn = result?.resultType === "input_required" || this.#results.follow(result, { tool, settle });
      return goesOn ? undefined : endingOf(response.message);
    };

    const waitsOnly = routes ? "wait" : "none";
    const ended = await this.#runner.run(this.#pipeline, call, {
      turn: agent.tool(tool).readsState ? "hold" : waitsOnly,
      signal,
      approver: offersForms(capabilitiesIn(call.request) ?? this.capabilities) && ((ask) => this.#confirm(call, ask)),
      execute(args, ticket) {
        call.sent = { arguments: args, ticket };
        return send();
      },
    });
    if (ended && "refused" in ended) return this.#refuse(call, ended.feedback);
    if (!response || !call.sent) throw ended?.error;

    let settlement: Settlement | undefined = ended;
    // The server's own questions. The call stays running meanwhile, and for good if the client never comes back.
    while (response.message.result?.resultType === "input_required") {
      const { requestState } = response.message.result;
      if (!(await this.#askFor(call, this.#results.shown(tool, response.message).result))) return;
      const ending = await send({ requestState, inputResponses: call.request.params?.inputResponses });
      settlement = ending && (await this.#pipeline.settle(call.sent.ticket, ending));
    }
    this.#client.pass(this.#results.shown(tool, response.message, settlement), response);
  }

  async #confirm(call: OpenCall, { verdict: { tool, value, errors } }: CallRuling): Promise<boolean> {
    const lines = [`Allow this call to ${tool}?`, JSON.stringify(value), ...errors.map((error) => `- ${error}`)];
    const message = lines.map(escapeControls).join("\n");
    const method = "elicitation/create";
    const params = { message, requestedSchema: { type: "object", properties: {} } };
    if (!senderOf(call.request))
      return (await this.#client.ask(method, params, call.signal).catch(() => undefined))?.action === "accept";
    const inputRequests = { approval: { method, params: { mode: "form", ...params } } };
    if (!(await this.#askFor(call, { resultType: "input_required", inputRequests }))) return false;
    return Object(call.request.params?.inputResponses).approval?.action === "accept";
  }

  /** Answers with `input_required`. True once the client has sent the call again. */
  #askFor(call: OpenCall, result: Message["result"]): Promise<boolean> {
    const { requestState, resumed } = this.#rounds.open(call);
    this.#close(call);
    this.#client.send({ id: call.request.id, result: { ...result, requestState } });
    return resumed;
  }

  #refuse(call: OpenCall, text: string): void {
    const { request } = call;
    if (!this.#close(call)) return;
    const result = { ...mcpError(text), ...(senderOf(request) && { resultType: "complete" }) };
    // A client that asked for a task can read only a task or an error.
    const answer = request.params?.task ? { error: { code: INTERNAL_ERROR, message: text } } : { result };
    this.#client.send({ id: request.id, ...answer });
  }

  /** False if its request had been answered. */
  #close(call: OpenCall): boolean {
    return this.#open.get(call.request.id) === call && this.#open.delete(call.request.id);
  }
}

// The arguments stay out of the ledger: they can be whole files, or personal data.
async function record(
  { verdict, asked, shadow }: CallRuling,
  fate: Fate,
  { ledger, warn }: CallOptions,
): Promise<void> {
  const { decision, failed } = asked ?? verdict;
  const argv = ["mcp", verdict.tool];
  for (const detail of verdict.details ?? []) warn(`${verdict.tool}: ${detail}`);
  if (shadow && shadow.decision !== decision) {
    const rules = shadow.failed.length > 0 ? ` (${shadow.failed.join(", ")})` : "";
    warn(`${verdict.tool}: the shadow says ${shadow.decision}${rules}, and the policy ${decision}`);
  }
  const note = decision === "confirm" ? (fate === "runs" ? "confirmed" : "not confirmed") : undefined;
  if (verdict.policyHash) await ledger?.appendVerdict({ ...verdict, decision, failed }, { argv, note });
  else await ledger?.append({ decision, argv, note: verdict.valid ? "--pass" : undefined, data: { failed } });
}

/** An empty capability means forms. A client that names only `url` cannot show one. */
function offersForms(capabilities: unknown): true | undefined {
  const elicitation = isObject(capabilities) && capabilities.elicitation;
  return (isObject(elicitation) && ("form" in elicitation || !("url" in elicitation))) || undefined;
}
