import { main } from "./main.ts";
import { stopWhenOutputFails } from "./output.ts";

stopWhenOutputFails();
await main(process.argv.slice(2));
