import type { SessionEvent } from "../../../runtime/agent/types.ts";
import { explained } from "../../system/errors.ts";
import { Expiry, type News, type SessionLog, type Store, type StoreOptions } from "./store.ts";

/** What is used of a client that the `redis` package made. */
export interface RedisClient {
  readonly isReady?: boolean;
  lRange(key: string, start: number, stop: number): Promise<unknown>;
  eval(script: string, options: { keys: string[]; arguments: string[] }): Promise<unknown>;
}

export interface RedisStoreOptions extends StoreOptions {
  /** What each key starts with. `shieldlang:session:` by default. */
  readonly prefix?: string | undefined;
  /** How long to wait for an answer before the call is refused. 2 seconds by default. */
  readonly timeoutMs?: number | undefined;
}

const APPEND = `
local length, tag, entry, lifetime = tonumber(ARGV[1]), ARGV[2], ARGV[3], ARGV[4]
if redis.call("LLEN", KEYS[1]) ~= length then return 0 end
if length > 0 and string.sub(redis.call("LINDEX", KEYS[1], -1), 1, #tag) ~= tag then return 0 end
redis.call("RPUSH", KEYS[1], entry)
if lifetime ~= "" then redis.call("PEXPIRE", KEYS[1], lifetime) end
return 1`;

const TAG = /^\d+-\w* /;

/** Shares sessions between machines. The client is the caller's to connect and to close. */
export function redisStore(client: RedisClient, options: RedisStoreOptions = {}): Store {
  if (typeof client?.lRange !== "function") throw new TypeError("redisStore needs a client from the redis package");
  const { prefix = "shieldlang:session:", timeoutMs = 2000 } = options;
  const expiry = new Expiry(options);

  async function ask(command: (client: RedisClient) => Promise<unknown>): Promise<unknown> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      // The client would hold the command until it is connected again.
      if (client.isReady === false) throw new Error("it is not connected");
      return await new Promise((resolve, reject) => {
        timer = setTimeout(() => reject(new Error(`it gave no answer in ${timeoutMs} ms`)), timeoutMs);
        command(client).then(resolve, reject);
      });
    } catch (error) {
      throw explained("cannot use Redis", error);
    } finally {
      clearTimeout(timer);
    }
  }

  // As JSON, ids that are not valid Unicode stay distinct.
  return { open: (session) => new RedisLog(ask, prefix + JSON.stringify(session).slice(1, -1), expiry) };
}

type Ask = (command: (client: RedisClient) => Promise<unknown>) => Promise<unknown>;

/**
 * A list with an entry for each append: `TIME-RANDOM [events]`. A reader remembers the tag of the last that it saw, so
 * it can tell a log that Redis has lost, or has lost the end of, from one that has only grown.
 */
class RedisLog implements SessionLog {
  readonly #ask: Ask;
  readonly #key: string;
  readonly #expiry: Expiry;
  #length = 0;
  #tag = "";

  constructor(ask: Ask, key: string, expiry: Expiry) {
    this.#ask = ask;
    this.#key = key;
    this.#expiry = expiry;
  }

  async read(): Promise<News> {
    let entries = await this.#entriesFrom(Math.max(0, this.#length - 1));
    const restarted = this.#length > 0 && !entries.shift()?.startsWith(this.#tag);
    if (restarted && !this.#expiry.isOver(Number.parseInt(this.#tag, 10)))
      throw new Error("Redis has lost part or all of the session, so its limits are not known");
    if (restarted) entries = await this.#entriesFrom(0);
    const events = entries.flatMap(eventsIn);
    this.#length = (restarted ? 0 : this.#length) + entries.length;
    this.#tag = TAG.exec(entries.at(-1) ?? "")?.[0] ?? this.#tag;
    return { events, restarted };
  }

  async append(events: readonly SessionEvent[]): Promise<boolean> {
    const tag = `${Date.now()}-${Math.random().toString(36).slice(2)} `;
    const { afterMs } = this.#expiry;
    // A little longer, so that a log is never gone while a reader's clock says that it cannot be.
    const lifetime = afterMs < Number.MAX_SAFE_INTEGER / 2 ? String(Math.ceil(afterMs * 1.01)) : "";
    const given = [String(this.#length), this.#tag, tag + JSON.stringify(events), lifetime];
    if (Number(await this.#ask((client) => client.eval(APPEND, { keys: [this.#key], arguments: given }))) !== 1)
      return false;
    this.#length++;
    this.#tag = tag;
    return true;
  }

  async #entriesFrom(start: number): Promise<string[]> {
    return ((await this.#ask((client) => client.lRange(this.#key, start, -1))) as unknown[]).map(String);
  }
}

function eventsIn(entry: string): SessionEvent[] {
  try {
    if (TAG.test(entry)) return JSON.parse(entry.replace(TAG, ""));
  } catch {
    // JSON's own message would quote the entry.
  }
  throw new Error("an entry of the session in Redis is damaged");
}
