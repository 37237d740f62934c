import type { Contract } from "../../../runtime/contract/types.ts";
import { isObject } from "../../../runtime/json.ts";
import { contract } from "../../library/contract.ts";
import { type Message, type Peer, senderOf } from "./peer.ts";

/** Ends a listing whose cursor never runs out. */
const MAX_PAGES = 1000;

type Schemas = ReadonlyMap<string, object>;

/** The server's tools. The proxy lists them itself, since a client may call a tool without ever having done so. */
export class Catalog {
  readonly #server: Peer;
  readonly #contracts = new WeakMap<object, Contract>();
  #schemas: Schemas | undefined;
  #onFirstList: ((tools: string[]) => void) | undefined;

  constructor(server: Peer, onFirstList: (tools: string[]) => void) {
    this.#server = server;
    this.#onFirstList = onFirstList;
  }

  forget(): void {
    this.#schemas = undefined;
  }

  /** The input schema of each tool. The server is asked, in the name of `request`, if that names no tool we know. */
  async schemas(request: Message, signal?: AbortSignal): Promise<Schemas> {
    if (this.#schemas?.has(request.params?.name as string)) return this.#schemas;
    const schemas = new Map<string, object>();
    const _meta = senderOf(request);
    let cursor: unknown;
    let hadEmptyCursor = false;
    for (let page = 0; page < MAX_PAGES; page++) {
      const { tools, nextCursor } = await this.#server.ask("tools/list", { cursor, _meta }, signal);
      for (const tool of Array.isArray(tools) ? tools : []) {
        if (typeof tool?.name === "string") schemas.set(tool.name, isObject(tool.inputSchema) ? tool.inputSchema : {});
      }
      // An empty cursor is a cursor. A server that ends its list with one gives it again, and that is the end.
      if (typeof nextCursor !== "string" || (nextCursor === "" && hadEmptyCursor)) {
        this.#schemas = schemas;
        this.#onFirstList?.([...schemas.keys()]);
        this.#onFirstList = undefined;
        return schemas;
      }
      cursor = nextCursor;
      hadEmptyCursor ||= cursor === "";
    }
    throw new Error(`the server's list of tools has more than ${MAX_PAGES} pages`);
  }

  /** Compiles a schema when its tool is first called. */
  contractFor(schema: object): Contract {
    const compiled = this.#contracts.get(schema) ?? contract(schema);
    this.#contracts.set(schema, compiled);
    return compiled;
  }
}
