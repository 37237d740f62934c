import { expect, test } from "vitest";
import { compileProgram } from "../../compiler/index.ts";
import { buildWasm } from "../../src/build/wasm/build.ts";
import { inMemory } from "../../src/library/compile.ts";

const build = (text: string) => buildWasm(compileProgram(...inMemory(text)).program, { repair: false });

test.each(['"Europe/Paris"', "s.zone"])("a build says that it has no data for the zone %s", async (zone) => {
  await expect(build(`ruleset r(p, s) { rule a { require local(p, ${zone}).hour < 17 } }`)).rejects.toThrow(
    /no time zone data/,
  );
});
