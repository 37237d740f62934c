import type { Contract } from "../../../runtime/contract/types.ts";
import { isObject } from "../../../runtime/json.ts";
import { contract } from "../../library/contract.ts";
import type { Peer } from "./peer.ts";

/** Ends a listing whose cursor never runs out. */
const MAX_PAGES = 1000;

/** The server's tools. The proxy lists them itself, since a client may call a tool without ever having done so. */
export class Catalog {
  readonly #server: Peer;
  readonly #contracts = new WeakMap<object, Contract>();
  #schemas: ReadonlyMap<string, object> | undefined;

  constructor(server: Peer) {
    this.#server = server;
  }

  forget(): void {
    this.#schemas = undefined;
  }

  /** The input schema of each tool. The server is asked again if `wanted` is not among those that are known. */
  async schemas(wanted?: string, signal?: AbortSignal): Promise<ReadonlyMap<string, object>> {
    if (wanted !== undefined && this.#schemas?.has(wanted)) return this.#schemas;
    const schemas = new Map<string, object>();
    let cursor: unknown;
    for (let page = 0; page < MAX_PAGES; page++) {
      const { tools, nextCursor } = await this.#server.ask("tools/list", { cursor }, signal);
      for (const tool of Array.isArray(tools) ? tools : []) {
        if (typeof tool?.name === "string") schemas.set(tool.name, isObject(tool.inputSchema) ? tool.inputSchema : {});
      }
      if (!nextCursor) {
        this.#schemas = schemas;
        return schemas;
      }
      cursor = nextCursor;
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
