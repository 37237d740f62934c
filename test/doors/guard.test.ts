import { toolGuard } from "../../src/enforce/llm.ts";
import { STATE } from "./conversations.ts";
import { agent, conforms, type Step, stepByStep } from "./door.ts";

conforms(
  "toolGuard, step by step",
  stepByStep(() => toolGuard({ agent, state: STATE })),
);

conforms("toolGuard, wrapping each tool", async (steps) => {
  let step: Step;
  const guard = toolGuard({ agent, state: STATE, approve: () => step.ask() });
  for (step of steps) {
    if (typeof step === "string") await guard.user(step);
    else {
      const execute = guard.wrap(step.tool, (args) => step.run(args));
      step.show(await execute(step.arguments).catch((error) => error));
    }
  }
});
