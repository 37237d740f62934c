import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gunzipSync } from "node:zlib";
import { asFunctionBody, emitModule } from "../../../compiler/emit/index.ts";
import type { Program } from "../../../compiler/ir/program.ts";
import { importPeer } from "../../system/optional-peer.ts";
import { scriptsFor } from "./bundles.ts";
import { agentsThatNeedTime } from "./clock.ts";
import { link } from "./link.ts";

const FEATURE = "shield build --target wasm";
const PEERS = "quickjs-wasi binaryen";

const { resolve } = createRequire(import.meta.url);

const guestFile = (name: string): string => String(gunzipSync(readFileSync(resolve(`#guest/${name}.gz`))));

function refuseExterns({ file, declarations }: Program): void {
  const names = declarations.filter(({ kind }) => kind === "extern").map(({ name }) => `\`extern fn ${name}\``);
  if (names.length === 0) return;
  throw new Error(
    `${file} cannot be built as WebAssembly, because a module has no imports with which to call ${names.join(", ")}. ` +
      "Pass in the result as state, or build it as JavaScript.",
  );
}

/** A module with no imports that runs the program's generated JavaScript on QuickJS. */
export async function buildWasm(program: Program, { repair }: { readonly repair: boolean }): Promise<Uint8Array> {
  refuseExterns(program);
  const [{ QuickJS, CompileFlags, EvalFlags, MAX_STACK_SIZE }, { default: binaryen }] = await importPeer(
    PEERS,
    FEATURE,
    () => Promise.all([import("quickjs-wasi"), import("binaryen")]),
  );
  const emitted = emitModule(program, { repair, sealed: true });
  if (emitted.runtime.includes("localInZone")) {
    throw new Error(
      `${program.file} cannot be built as WebAssembly, because its engine has no time zone data for \`local\`. ` +
        'Give `local` the constant "UTC" or an offset such as "+05:30", and add any other offset from state to the time.',
    );
  }
  const scripts = scriptsFor(emitted.runtime);
  const notices = [...scripts, "engine"].map((name) => `${name}.md`);
  // QuickJS reads a variable sooner than a global.
  const script = `(function () {
const { Array, Number, Object } = globalThis;
${scripts.map(guestFile).join("\n")}
const policy = (function (runtime) {\n${asFunctionBody(emitted)}\n})(guest.runtime);
return guest.serve(policy, guest.runtime, ${JSON.stringify(agentsThatNeedTime(program))});
})()`;

  const engine = readFileSync(resolve("quickjs-wasi/quickjs.wasm"));
  const compiler = await QuickJS.create({ wasm: engine, maxStackSize: MAX_STACK_SIZE });
  try {
    const strip = CompileFlags.STRIP_SOURCE | CompileFlags.STRIP_DEBUG;
    const bytecode = compiler.compile(script, "policy.js", EvalFlags.STRICT, strip);
    const glue = `(module ${guestFile("glue.wat")})`;
    return link(binaryen, { engine, glue, bytecode, licenses: notices.map(guestFile).join("\n") });
  } finally {
    compiler.dispose();
  }
}
