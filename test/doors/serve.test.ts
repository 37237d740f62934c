import { join } from "node:path";
import { isInstalled, start, startRedis, startServe, startServer, stepsOver } from "../serve/support.ts";
import { ROOT, scratch } from "../support/index.ts";
import { AGENT, POLICY, STATE } from "./conversations.ts";
import { conforms, stepByStep } from "./door.ts";

const server = await startServer(POLICY);

conforms(
  "shield serve",
  stepByStep(() => stepsOver(server.send)),
);

const piped = startServe([POLICY, "--stdio"]);

async function sendLine(request: object) {
  piped.child.stdin.write(`${JSON.stringify(request)}\n`);
  return JSON.parse(await piped.line());
}

conforms(
  "shield serve --stdio",
  stepByStep(() => stepsOver(sendLine)),
);

/** Each request goes to the other server than the last. */
async function pairOn(store: string) {
  const pair = await Promise.all([1, 2].map(() => startServer(POLICY, "--store", store)));
  return stepByStep(() => stepsOver((request) => pair.reverse()[0].send(request)));
}

conforms("two servers on one folder", await pairOn(scratch()));

const hasRedis = isInstalled("redis-server");
conforms("two servers on one Redis", hasRedis && (await pairOn((await startRedis()).url)), { skip: !hasRedis });

const hasPython = isInstalled("python3");
const python =
  hasPython &&
  start("python3", ["-B", "-u", join(import.meta.dirname, "door.py"), server.url, AGENT, JSON.stringify(STATE)], {
    ...process.env,
    SHIELD_TOKEN: server.token,
    PYTHONPATH: join(ROOT, "python"),
  });

for (const kind of ["plain", "async"]) {
  const tell = (message: unknown) => python.child.stdin.write(`${JSON.stringify(message)}\n`);
  conforms(
    `the Python decorator, on ${kind} functions`,
    async (steps) => {
      tell({ kind, steps });
      for (const step of steps.filter((it) => typeof it !== "string")) {
        for (;;) {
          const message = JSON.parse(await python.line());
          if ("show" in message) {
            step.show(message.show);
            break;
          }
          try {
            tell({ result: "ask" in message ? step.ask() : step.run(message.run) });
          } catch (error) {
            tell({ error: error.message });
          }
        }
      }
    },
    { skip: !hasPython },
  );
}
