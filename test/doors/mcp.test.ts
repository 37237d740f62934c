import { describe } from "vitest";
import { toolGuard } from "../../src/enforce/llm.ts";
import { httpServer, overStdio, PAIRINGS, throughCommand } from "../mcp/sdks.ts";
import { scratch } from "../support/index.ts";
import { POLICY, STATE } from "./conversations.ts";
import { agent, type Call, conforms } from "./door.ts";
import { asMcpResult, TOOLS } from "./script.ts";

/** MCP tells a server nothing of what the user writes. */
const deaf = { hearsUser: false };

const door = (connect) => async (steps) => {
  let call: Call;
  const handler = async (args) => asMcpResult(call.run(args));
  const tools = TOOLS.map(([name, inputSchema]) => [name, { inputSchema }, handler]);
  const client = await connect(tools, () => ({ action: call.ask() ? "accept" : "decline", content: {} }));
  for (call of steps) call.show(await client.callTool({ name: call.tool, arguments: call.arguments }));
};

describe.each(PAIRINGS)("a client of SDK %i and a server of SDK %i", (client, server) => {
  conforms(
    "the proxy, on stdio",
    door((tools, answer) => overStdio([client, server], tools, { agent, state: STATE }, answer)),
    deaf,
  );
});

describe.each([1, 2] as const)("SDK %i on both sides", (sdk) => {
  conforms(
    "shield mcp --url",
    door(async (tools, answer) => {
      const { url } = await httpServer(sdk, tools);
      const home = scratch({ "state.json": JSON.stringify(STATE) });
      return throughCommand(sdk, ["--policy", POLICY, "--state", "state.json", "--url", url], { home, answer });
    }),
    deaf,
  );

  conforms(
    "toolGuard, wrapping each handler",
    door((tools, answer) => {
      const guard = toolGuard({ agent, state: STATE, approve: () => answer().action === "accept" });
      const guarded = tools.map(([name, config, handler]) => [name, config, guard.wrap(name, handler)]);
      return overStdio([sdk, sdk], guarded);
    }),
    // The SDK rejects what does not fit the schema before any handler is called.
    { ...deaf, except: ["arguments are repaired, or refused"] },
  );
});
