import { explained } from "../../system/errors.ts";
import { importPeer } from "../../system/optional-peer.ts";
import { fileStore } from "./file-store.ts";
import { redisStore } from "./redis-store.ts";
import type { Store, StoreOptions } from "./store.ts";

interface OpenStore {
  readonly store: Store;
  close(): void;
}

const RECONNECT_MS = 100;

/** The store that `--store` names: a folder, or a Redis URL. No message quotes the URL, which may hold a password. */
export async function openStore(place: string, options: StoreOptions = {}): Promise<OpenStore> {
  if (!place.includes("://")) return { store: fileStore(place, options), close() {} };
  if (!/^rediss?:/.test(place)) throw new Error("--store takes a folder, or a redis:// or rediss:// URL");
  const { createClient } = await importPeer("redis", "--store redis://", () => import("redis"));
  let hasConnected = false;
  try {
    const client = createClient({ url: place, socket: { reconnectStrategy: () => hasConnected && RECONNECT_MS } });
    // Each call that is refused meanwhile says why.
    await client.on("error", () => {}).connect();
    hasConnected = true;
    return { store: redisStore(client, options), close: () => client.destroy() };
  } catch (error) {
    throw explained("cannot connect to Redis", error);
  }
}
