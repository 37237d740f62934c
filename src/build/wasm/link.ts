import type Binaryen from "binaryen";

type Module = Binaryen.Module;
type Signature = Pick<Binaryen.FunctionInfo, "params" | "results">;

export interface Parts {
  /** quickjs.wasm. */
  readonly engine: Uint8Array;
  /** WebAssembly text. guest/glue.wat explains the names that are treated specially here. */
  readonly glue: string;
  readonly bytecode: Uint8Array;
  /** The notices that must travel with the engine and with the packages in the bytecode. */
  readonly licenses: string;
}

/** 128 MiB, in pages of 64 KiB. */
const MAX_PAGES = 2048;
const HOOK = "before_";

const list = <Item>(count: number, item: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => item(index));

/** Binaryen's types still have these two under their old names. */
interface DataSegments {
  getNumDataSegments(): number;
  getDataSegmentInfo(segment: Binaryen.DataSegmentRef): Binaryen.MemorySegmentInfo & { name: string };
}

function segmentsOf(module: Module) {
  const segments = module as Module & DataSegments;
  return list(segments.getNumDataSegments(), (index) =>
    segments.getDataSegmentInfo(module.getDataSegmentByIndex(index)),
  );
}

class Linker {
  readonly #binaryen: typeof Binaryen;
  readonly #module: Module;
  readonly #glue: Module;
  /** The engine's internal names, by the names that it exported. */
  readonly #exported: ReadonlyMap<string, string>;

  constructor(binaryen: typeof Binaryen, module: Module, glue: Module) {
    this.#binaryen = binaryen;
    this.#module = module;
    this.#glue = glue;
    const exports = list(module.getNumExports(), (index) => binaryen.getExportInfo(module.getExportByIndex(index)));
    this.#exported = new Map(exports.map(({ name, value }) => [name, value]));
    for (const { name } of exports) module.removeExport(name);
  }

  link(bytecode: Uint8Array): void {
    const module = this.#module;
    const glue = this.#functionsOf(this.#glue);
    for (const { name, base, params, results } of this.#functionsOf(module).filter(({ base }) => base)) {
      const standIn = glue.find((candidate) => candidate.name === base);
      module.removeFunction(name);
      module.addFunction(
        name,
        params,
        results,
        [],
        standIn ? this.#forward(standIn.name, standIn) : module.unreachable(),
      );
    }
    for (const info of glue) this.#addFunction(info);
    this.#dropCompiler();
    this.#addGlobals(bytecode.length);
    this.#setMemory(bytecode);
    module.setStart(module.getFunction("start"));
    module.runPasses(["remove-unused-module-elements", "reorder-functions"]);
  }

  #functionsOf(module: Module): Binaryen.FunctionInfo[] {
    return list(module.getNumFunctions(), (index) => this.#binaryen.getFunctionInfo(module.getFunctionByIndex(index)));
  }

  #engineName(exported: string): string {
    const name = this.#exported.get(exported);
    if (name === undefined) throw new Error(`This version of quickjs-wasi does not export ${exported}`);
    return name;
  }

  /** A call that passes on the parameters of the function that it is in. */
  #forward(target: string, { params, results }: Signature): Binaryen.ExpressionRef {
    const operands = this.#binaryen.expandType(params).map((type, index) => this.#module.local.get(index, type));
    return this.#module.call(target, operands, results);
  }

  #addFunction(info: Binaryen.FunctionInfo): void {
    const module = this.#module;
    const { name, base, params, results, vars } = info;
    const body = base ? this.#forward(this.#engineName(base), info) : module.copyExpression(info.body);
    module.addFunction(name, params, results, vars, body);
    if (name.startsWith("shield_")) module.addFunctionExport(name, name);
    if (!name.startsWith(HOOK)) return;
    const hooked = this.#binaryen.getFunctionInfo(module.getFunction(this.#engineName(name.slice(HOOK.length))));
    module.removeFunction(hooked.name);
    const extended = module.block(null, [this.#forward(name, info), hooked.body], hooked.results);
    module.addFunction(hooked.name, hooked.params, hooked.results, hooked.vars, extended);
  }

  /** A module runs only bytecode. The compiler is reached through the one table slot that turning on `eval` stores. */
  #dropCompiler(): void {
    const [binaryen, module] = [this.#binaryen, this.#module];
    const firstConstant = (code: Binaryen.ExpressionRef): number =>
      Number(/i32\.const (\d+)/.exec(binaryen.emitText(code))?.[1]);
    const enabler = binaryen.getFunctionInfo(module.getFunction(this.#engineName("JS_AddIntrinsicEval")));
    const table = binaryen.getElementSegmentInfo(module.getElementSegmentByIndex(0));
    const compiler = table.data[firstConstant(enabler.body) - firstConstant(table.offset)] as string;
    const { params, results } = binaryen.getFunctionInfo(module.getFunction(compiler));
    module.removeFunction(compiler);
    module.addFunction(compiler, params, results, [], module.unreachable());
  }

  #addGlobals(bytecodeSize: number): void {
    const module = this.#module;
    for (const global of list(this.#glue.getNumGlobals(), (index) => this.#glue.getGlobalByIndex(index))) {
      const { name, base, type, mutable, init } = this.#binaryen.getGlobalInfo(global);
      module.addGlobal(name, type, mutable, base ? module.i32.const(bytecodeSize) : module.copyExpression(init));
    }
  }

  /** Binaryen sets a memory's maximum only together with all of its data. */
  #setMemory(bytecode: Uint8Array): void {
    const module = this.#module;
    const segments = [module, this.#glue].flatMap(segmentsOf).map(({ name, offset, data, passive }) => ({
      name,
      passive,
      offset: passive ? 0 : module.i32.const(offset),
      data: name === "bytecode" ? bytecode : new Uint8Array(data),
    }));
    module.setMemory(module.getMemoryInfo().initial, MAX_PAGES, "memory", segments);
  }
}

/** One module with no imports: the engine, the glue and a policy's bytecode. */
export function link(binaryen: typeof Binaryen, { engine, glue, bytecode, licenses }: Parts): Uint8Array {
  const [module, glueModule] = [binaryen.readBinary(engine), binaryen.parseText(glue)];
  try {
    new Linker(binaryen, module, glueModule).link(bytecode);
    module.addCustomSection("licenses", Buffer.from(licenses));
    return module.emitBinary();
  } finally {
    module.dispose();
    glueModule.dispose();
  }
}
