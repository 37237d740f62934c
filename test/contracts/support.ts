import type { Contract } from "../../runtime/index.ts";
import { compile } from "../../src/library/compile.ts";

/** The contract `C` in the source. */
export const native = (source: string): Contract => compile<{ C: Contract }>(source).C;

/** What a contract has against a value; nothing if it is valid. */
export function messages(contract: Pick<Contract, "~standard">, value: unknown): string[] {
  const result = contract["~standard"].validate(value);
  if (result instanceof Promise) throw new Error("A contract validates synchronously");
  return result.issues?.map((issue) => issue.message) ?? [];
}

export const filled = (contract: Pick<Contract, "~standard">, value: unknown): unknown =>
  (contract["~standard"].validate(value) as { value?: unknown }).value;

/** `wrap` applied `times` times around `core`. */
export const nest = (times: number, core: unknown, wrap: (inner: unknown) => unknown): unknown =>
  Array.from({ length: times }).reduce(wrap, core);
