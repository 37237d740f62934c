import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The healthcare rules as OPA's WebAssembly, with the state loaded once and called by its fastest ABI. */
export async function buildOpa(folder: string, state: unknown): Promise<(input: string) => string> {
  const source = join(import.meta.dirname, "healthcare.rego");
  execFileSync("opa", ["build", "--target=wasm", "--entrypoint=dosing/allow", source], { cwd: folder });
  execFileSync("tar", ["-xzf", "bundle.tar.gz"], { cwd: folder, stdio: "ignore" });
  const module = await WebAssembly.compile(readFileSync(join(folder, "policy.wasm")));
  const memory = new WebAssembly.Memory({ initial: 32 });
  const unused = (): never => {
    throw new Error("OPA called its host");
  };
  const env = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, unused]));
  const opa = new WebAssembly.Instance(module, { env: { ...env, memory } }).exports as Record<
    "opa_malloc" | "opa_json_parse" | "opa_heap_ptr_get" | "opa_eval",
    (...args: number[]) => number
  >;

  const [encoder, decoder, bytes] = [new TextEncoder(), new TextDecoder(), new Uint8Array(memory.buffer)];
  const stateText = encoder.encode(JSON.stringify(state));
  const statePointer = opa.opa_malloc(stateText.length);
  bytes.set(stateText, statePointer);
  const data = opa.opa_json_parse(statePointer, stateText.length);
  const heap = opa.opa_heap_ptr_get();
  const room = bytes.subarray(heap);
  return (input) => {
    const { written } = encoder.encodeInto(input, room);
    const reply = opa.opa_eval(0, 0, data, heap, written, heap + written, 0);
    return decoder.decode(bytes.subarray(reply, bytes.indexOf(0, reply)));
  };
}
