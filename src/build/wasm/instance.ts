// TypeScript declares this global only with the whole DOM.
declare const WebAssembly: {
  readonly Module: new (bytes: Uint8Array) => object;
  readonly Instance: new (module: object) => { readonly exports: Exports };
  compile(bytes: object): Promise<object>;
};

export interface Exports {
  readonly memory: { readonly buffer: ArrayBuffer };
  shield_alloc(size: number): number;
  shield_call(request: number, size: number): number;
  shield_free(pointer: number): void;
}

/** Requests up to this size share one buffer. */
const SHARED_SIZE = 65_536;
const MAX_UTF8_PER_UNIT = 3;

const encoder = /* @__PURE__ */ new TextEncoder();
const decoder = /* @__PURE__ */ new TextDecoder();

/** A `WebAssembly.Module`, from one or from its bytes. */
export const compileModule = async (source: object): Promise<object> =>
  source instanceof WebAssembly.Module ? source : WebAssembly.compile(source);

/** The request was not made, so the instance is as it was. */
export class DoesNotFit extends RangeError {}

/** One running copy of a built module: JSON in, JSON out. */
export class Instance {
  readonly #exports: Exports;
  readonly #shared: number;
  #view = new Uint8Array();
  #sharedView = new Uint8Array();

  constructor(module: object) {
    this.#exports = new WebAssembly.Instance(module).exports;
    if (!this.#exports.shield_call) throw new TypeError("This module was not made by shield build --target wasm");
    this.#shared = this.#exports.shield_alloc(SHARED_SIZE);
  }

  get memoryBytes(): number {
    return this.#exports.memory.buffer.byteLength;
  }

  /** Throws if the module traps, after which this instance must not be used. */
  call(request: string): string {
    const { shield_alloc, shield_call, shield_free } = this.#exports;
    if (request.length * MAX_UTF8_PER_UNIT <= SHARED_SIZE) {
      this.#memory();
      return this.#take(shield_call(this.#shared, encoder.encodeInto(request, this.#sharedView).written));
    }
    const bytes = encoder.encode(request);
    const pointer = shield_alloc(bytes.length);
    if (pointer === 0) throw new DoesNotFit("The request does not fit in the module's memory");
    this.#memory().set(bytes, pointer);
    const reply = shield_call(pointer, bytes.length);
    shield_free(pointer);
    return this.#take(reply);
  }

  #take(reply: number): string {
    const memory = this.#memory();
    const start = reply + 4;
    let size = 0;
    for (let at = start - 1; at >= reply; at--) size = size * 256 + (memory[at] as number);
    const text = decoder.decode(memory.subarray(start, start + size));
    this.#exports.shield_free(reply);
    return text;
  }

  /** A memory that grows empties the views of it. */
  #memory(): Uint8Array {
    if (this.#view.length === 0) {
      this.#view = new Uint8Array(this.#exports.memory.buffer);
      this.#sharedView = this.#view.subarray(this.#shared, this.#shared + SHARED_SIZE);
    }
    return this.#view;
  }
}
