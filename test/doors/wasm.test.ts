import { randomUUID } from "node:crypto";
import { compileProgram } from "../../compiler/index.ts";
import { buildWasm } from "../../src/build/wasm/build.ts";
import { compileModule, Instance } from "../../src/build/wasm/instance.ts";
import { loadWasm } from "../../src/build/wasm/loader.ts";
import { fileResolver, readSource } from "../../src/system/resolver.ts";
import { stepsOver } from "../serve/support.ts";
import { AGENT, POLICY, STATE } from "./conversations.ts";
import { conforms, stepByStep } from "./door.ts";

const { program } = compileProgram(readSource(POLICY), fileResolver);
const module = await compileModule(await buildWasm(program, { repair: true }));
const instance = new Instance(module);
const policy = await loadWasm(module);

conforms(
  "a WebAssembly module",
  stepByStep(() => stepsOver((request) => JSON.parse(instance.call(JSON.stringify(request))))),
);

conforms(
  "shieldlang/wasm",
  stepByStep(() => policy[AGENT].session(randomUUID(), { state: STATE })),
);
