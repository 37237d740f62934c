import { isObject } from "../../../runtime/json.ts";
import type { Settings } from "./file.ts";
import { type Config, MODES } from "./schema.ts";

type Table = Readonly<Record<string, unknown>>;

/** Tables merge, lists add up and single values replace, so a layer takes nothing away by leaving it out. */
export function overlay(config: Config, settings: Settings): Config {
  return merge(config, settings) as Config;
}

function merge(under: unknown, over: unknown): unknown {
  if (Array.isArray(under) && Array.isArray(over)) return [...under, ...over];
  if (!isObject(under) || !isObject(over)) return over;
  return {
    ...under,
    ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, merge(under[key], value)])),
  };
}

const always = (): boolean => true;
const ifOff = (value: unknown): boolean => value === false;
const ifLower = (value: unknown, current: unknown): boolean => (value as number) < (current as number);

/**
 * When a file that is not trusted may set a key. The keys that bear on decisions are safe
 * because they only feed a second opinion, and the stricter of the two stands.
 */
const TIGHTENS: Readonly<Record<string, (value: unknown, current: unknown) => boolean>> = {
  policy: always,
  safety_mode: (value, current) => MODES.indexOf(value as never) <= MODES.indexOf((current ?? "balanced") as never),
  "safety.deny_prefixes": always,
  "safety.high_risk_patterns": always,
  "llm.enabled": ifOff,
  "llm.allow_remote": ifOff,
  "llm.invocation.nl_session": ifOff,
  "llm.invocation.assist_on_not_found": ifOff,
  "llm.invocation.max_context_chars": ifLower,
  "limits.max_llm_payload_bytes": ifLower,
  "limits.max_stdout_capture_bytes": ifLower,
};

/** Splits an untrusted file's settings into those that only tighten `config`, and the names of the others. */
export function tighteningOnly(settings: Settings, config: Config): { kept: Settings; ignored: string[] } {
  const ignored: string[] = [];
  const sift = (table: Table, current: Table, prefix: string): Table => {
    const kept: Record<string, unknown> = {};
    for (const [key, value] of Object.entries(table)) {
      const name = prefix + key;
      if (isObject(value)) kept[key] = sift(value, current[key] as Table, `${name}.`);
      else if (value === current[key] || (Array.isArray(value) && value.length === 0)) continue;
      else if (TIGHTENS[name]?.(value, current[key])) kept[key] = value;
      else ignored.push(name);
    }
    return kept;
  };
  return { kept: sift(settings, { ...config }, ""), ignored };
}
