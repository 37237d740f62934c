import { toJsonSchema as fromValibot } from "@valibot/to-json-schema";
import { toJSONSchema as fromZod } from "zod/v4/core";

export default () => ({ fromValibot, fromZod });
