import { expect, test } from "vitest";
import { compileProgram } from "../../compiler/index.ts";
import { buildWasm } from "../../src/build/wasm/build.ts";
import { loadWasm } from "../../src/build/wasm/loader.ts";
import { compile, inMemory } from "../../src/library/compile.ts";
import { ERRORS, HOLDS, INPUT } from "../rules/builtin-cases.ts";

const build = (text: string) => buildWasm(compileProgram(...inMemory(text)).program, { repair: false });

test("the built-ins answer in WebAssembly as they do on Node", async () => {
  const conditions = [...HOLDS, ...ERRORS.map((value) => `${value} is null`)];
  const text = `ruleset r(p, s) { ${conditions.map((it, at) => `rule r${at} { require ${it} }`).join("\n")} }`;
  const { r } = await loadWasm<"r">(await build(text));
  expect(r.validate(INPUT, INPUT)).toEqual(compile(text).r.validate(INPUT, INPUT));
});

test.each(['"Europe/Paris"', "s.zone"])("a build says that it has no data for the zone %s", async (zone) => {
  await expect(build(`ruleset r(p, s) { rule a { require local(p, ${zone}).hour < 17 } }`)).rejects.toThrow(
    /no time zone data/,
  );
});
