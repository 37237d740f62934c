import { expect, test } from "vitest";
import { Session } from "../../runtime/index.ts";
import { buildWasm } from "../../src/build/wasm/build.ts";
import { compileModule, Instance } from "../../src/build/wasm/instance.ts";
import { link } from "../../src/library/compile.ts";
import { replayer } from "./replay.ts";
import { conformanceSuite } from "./suite.ts";

test.each(conformanceSuite())("WebAssembly answers as Node does: $name", async ({ program, requests }) => {
  const replay = replayer(link(program), Session);
  const module = new Instance(await compileModule(await buildWasm(program, { repair: true })));
  expect(requests.length).toBeGreaterThan(50);
  for (const request of requests) expect.soft(module.call(request), request).toBe(replay(request));
});
