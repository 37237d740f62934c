import { messageOf } from "../../../../runtime/fault.ts";
import { Engine } from "../engine/engine.ts";
import type { Question, Reply } from "./runner.ts";

const engine = new Engine();
const reply = (message: Reply): void => postMessage(message);

addEventListener("message", ({ data: { method, args } }: MessageEvent<Question>) => {
  try {
    reply({ answer: Reflect.apply(engine[method], engine, args) });
  } catch (error) {
    reply({ error: messageOf(error) });
  }
});

// It is ready.
reply({});
