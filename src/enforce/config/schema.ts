import { MODES as OUTCOMES_BY_MODE } from "../../../runtime/command/levels.ts";
import type { Mode } from "../../../runtime/command/types.ts";
import type { Safety } from "../policy/lower.ts";

export const SCHEMA_VERSION = 1;

/** From the strictest to the loosest. */
export const MODES = Object.keys(OUTCOMES_BY_MODE) as readonly Mode[];

/** The longest delay that a timer can hold. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1;

export interface PreExecHook {
  readonly command: readonly string[];
  /** 5000 by default. */
  readonly timeout_ms?: number;
  /** Where it runs, if not in the folder of the command that it precedes. */
  readonly cwd?: string;
}

/** The settings in force, under the names that the file gives them. Paths are absolute. */
export interface Config {
  readonly safety_mode?: Mode;
  readonly policy?: string;
  readonly externs?: string;
  readonly plugins: readonly string[];
  /** Folders beside the project whose content may be changed freely. */
  readonly writable: readonly string[];
  readonly llm: {
    readonly enabled: boolean;
    readonly provider: string;
    /** The provider's own address by default. */
    readonly base_url?: string;
    readonly model?: string;
    readonly timeout_secs: number;
    readonly allow_remote: boolean;
    readonly invocation: {
      readonly nl_session: boolean;
      readonly assist_on_not_found: boolean;
      readonly max_context_chars: number;
    };
  };
  readonly safety: Safety;
  readonly audit: { readonly enabled: boolean; readonly path?: string; readonly mask: boolean };
  readonly hooks: { readonly pre_exec: readonly PreExecHook[] };
  readonly limits: { readonly max_stdout_capture_bytes: number; readonly max_llm_payload_bytes: number };
}

export const DEFAULTS: Config = {
  plugins: [],
  writable: [],
  llm: {
    enabled: false,
    provider: "ollama",
    timeout_secs: 60,
    allow_remote: false,
    invocation: { nl_session: false, assist_on_not_found: false, max_context_chars: 8000 },
  },
  safety: { deny_prefixes: [], allow_prefixes: [], high_risk_patterns: [] },
  audit: { enabled: true, mask: true },
  hooks: { pre_exec: [] },
  limits: { max_stdout_capture_bytes: 1_048_576, max_llm_payload_bytes: 256_000 },
};

export type Field =
  | { readonly kind: "flag" | "text" | "path" | "pattern" | "argv" }
  | { readonly kind: "count"; readonly min: number; readonly max: number }
  | { readonly kind: "choice"; readonly options: readonly string[] }
  | { readonly kind: "list"; readonly item: Field }
  | { readonly kind: "table"; readonly fields: Readonly<Record<string, Field>>; readonly required?: string };

const flag: Field = { kind: "flag" };
const text: Field = { kind: "text" };
const path: Field = { kind: "path" };
const count = (min: number, max = Number.MAX_SAFE_INTEGER): Field => ({ kind: "count", min, max });
const list = (item: Field): Field => ({ kind: "list", item });
const table = (fields: Record<string, Field>): Field => ({ kind: "table", fields });

/** What a file may hold. */
export const FILE: Field = table({
  schema_version: count(1),
  safety_mode: { kind: "choice", options: MODES },
  policy: path,
  externs: path,
  plugins: list(path),
  writable: list(path),
  llm: table({
    enabled: flag,
    provider: text,
    base_url: text,
    model: text,
    timeout_secs: count(1, Math.floor(MAX_TIMEOUT_MS / 1000)),
    allow_remote: flag,
    invocation: table({ nl_session: flag, assist_on_not_found: flag, max_context_chars: count(0) }),
  }),
  safety: table({
    deny_prefixes: list(text),
    allow_prefixes: list(text),
    high_risk_patterns: list({ kind: "pattern" }),
  }),
  audit: table({ enabled: flag, path, mask: flag }),
  hooks: table({
    pre_exec: list({
      kind: "table",
      fields: { command: { kind: "argv" }, timeout_ms: count(1, MAX_TIMEOUT_MS) },
      required: "command",
    }),
  }),
  limits: table({ max_stdout_capture_bytes: count(0), max_llm_payload_bytes: count(0) }),
});
