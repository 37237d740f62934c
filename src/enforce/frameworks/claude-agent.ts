// The Claude Agent SDK. Its types are described here as far as they are used, so nothing of it is imported.
import { isDeepStrictEqual } from "node:util";
import { textIn, valueIn } from "../../../runtime/agent/results.ts";
import { isObject } from "../../../runtime/json.ts";
import { messageOf } from "../../system/errors.ts";
import { redactContent } from "../tools/content.ts";
import { gateOf } from "../tools/gate.ts";
import type { AgentGuard } from "../tools/types.ts";

type Guard = Pick<AgentGuard<never>, "user" | "admit" | "approve" | "refuse" | "withdraw" | "settle" | "~gate">;

interface HookInput {
  readonly prompt: string;
  readonly source?: string;
  readonly tool_name: string;
  readonly tool_input: unknown;
  readonly tool_use_id: string;
  readonly tool_response: unknown;
  readonly tool_calls: readonly Pick<HookInput, "tool_use_id" | "tool_response">[];
  readonly error: string;
  readonly mcp_server?: { readonly name: string; readonly source: string };
}

interface Permission {
  readonly behavior: string;
  readonly updatedInput?: unknown;
}

type CanUseTool = (tool: string, input: unknown, call: { readonly toolUseID: string }) => Promise<Permission | null>;

interface Options {
  readonly hooks?: Readonly<Record<string, readonly object[] | undefined>>;
  readonly canUseTool?: CanUseTool;
}

interface OpenCall {
  readonly id: string;
  readonly tool: string;
  readonly value: unknown;
  readonly waits: boolean;
}

/** A hook may wait a day for the guard's own `approve`, and one that gives no answer lets nothing through. */
const MATCHER = { timeout: 86_400, onFailure: "block" };

/** The options for `query`, with the guard's hooks added. A call that needs confirmation goes to their `canUseTool`. */
export function guardOptions<Given extends object>(guard: Guard, given: Given): Given {
  const { hooks, canUseTool }: Options = given;
  const calls = new Calls(guard, canUseTool);
  const ours: Record<string, (input: HookInput) => Promise<object>> = {
    UserPromptSubmit: (input) => calls.hear(input),
    PreToolUse: (input) => calls.admit(input),
    PostToolUse: (input) => calls.settle(input),
    PostToolUseFailure: (input) => calls.fail(input),
    PostToolBatch: (input) => calls.sweep(input),
  };
  // What a hook throws could be shown to the model.
  const stop = (error: unknown) => ({ continue: false, stopReason: `The guard failed: ${messageOf(error)}` });
  const added = Object.entries(ours).map(([event, hook]) => [
    event,
    [...(hooks?.[event] ?? []), { ...MATCHER, hooks: [(input: HookInput) => hook(input).catch(stop)] }],
  ]);
  return {
    ...given,
    hooks: { ...hooks, ...Object.fromEntries(added) },
    ...(canUseTool && { canUseTool: (...question: Parameters<CanUseTool>) => calls.permit(...question) }),
  };
}

class Calls {
  readonly #guard: Guard;
  readonly #gate;
  readonly #ask: CanUseTool | undefined;
  readonly #open = new Map<string, OpenCall>();
  /** The message that is to stand in for each withheld result. */
  readonly #withheld = new Map<string, string>();
  #hasLeak = false;

  constructor(guard: Guard, ask: CanUseTool | undefined) {
    this.#gate = gateOf(guard);
    this.#guard = guard;
    this.#ask = ask;
  }

  /** Other sources are the machine's own, such as a finished task's report. */
  async hear({ prompt, source = "user" }: HookInput): Promise<object> {
    if (source === "user" || source === "sdk") await this.#guard.user(prompt);
    return {};
  }

  async admit({ tool_name: name, tool_input: args, tool_use_id: useId, mcp_server: server }: HookInput) {
    const answer = (fields: object) => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });
    const deny = (reason: string) => answer({ permissionDecision: "deny", permissionDecisionReason: reason });
    const tool = server?.source === "sdk" ? name.replace(`mcp__${server.name.replace(/[^\w-]/g, "_")}__`, "") : name;
    try {
      const ruled = await this.#gate.admit({ tool, arguments: args }, this.#ask !== undefined);
      if ("refused" in ruled) return deny(ruled.feedback);
      const { id, value, valid, errors } = ruled;
      this.#open.set(useId, { id, tool, value, waits: !valid });
      // No `allow`, which would skip the SDK's own permissions.
      const asks = !valid && { permissionDecision: "ask", permissionDecisionReason: errors.join("\n") };
      return answer({ ...asks, ...(!isDeepStrictEqual(value, args) && { updatedInput: value }) });
    } catch (error) {
      return { ...deny("The call could not be judged"), systemMessage: `The guard failed: ${messageOf(error)}` };
    }
  }

  async permit(...question: Parameters<CanUseTool>): Promise<object | null> {
    const useId = question[2].toolUseID;
    const call = this.#open.get(useId);
    const permission = (await this.#ask?.(...question)) ?? null;
    if (!call) return permission;
    const deny = (message: string) => ({ behavior: "deny", message });
    // An answer that is sent another way would not pass the guard.
    if (!permission) return call.waits ? deny("Approval was not given") : null;
    if (permission.behavior !== "allow") return permission;
    if (!isDeepStrictEqual(permission.updatedInput ?? question[1], call.value))
      return deny("The arguments were changed after the policy had judged them");
    if (!call.waits) return permission;
    const { valid, decision, feedback } = await this.#guard.approve(call.id);
    if (decision === "deny") this.#open.delete(useId);
    else this.#open.set(useId, { ...call, waits: !valid });
    return valid ? permission : deny(feedback);
  }

  async settle({ tool_use_id: useId, tool_response: output }: HookInput): Promise<object> {
    const call = this.#take(useId);
    if (!call) return {};
    const { withheld, result } = await this.#guard.settle(call.id, {
      result: isObject(output) ? output : valueIn(output),
    });
    const { redactors } = this.#gate.agent.tool(call.tool);
    if (!withheld && !redactors) return {};
    if (withheld) this.#withheld.set(useId, String(result));
    const shown = withheld ? withheldIn(output, String(result)) : redactContent(output, redactors);
    return { hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput: shown } };
  }

  async fail({ tool_use_id: useId, error }: HookInput): Promise<object> {
    const call = this.#take(useId);
    if (call && (await this.#guard.settle(call.id, { error })).error !== error) this.#hasLeak = true;
    return {};
  }

  /** A call that is still open when its batch ends was stopped by a person, another hook or the SDK's permissions. */
  async sweep({ tool_calls: batch }: HookInput): Promise<object> {
    for (const { tool_use_id: useId, tool_response: shown } of batch) {
      // The SDK keeps a tool's own output if it does not accept what is to replace it.
      const [message] = this.#withheld.get(useId)?.split("\n") ?? [];
      if (this.#withheld.delete(useId) && !textIn(shown).includes(message ?? "")) this.#hasLeak = true;
      const call = this.#take(useId);
      if (call) await (call.waits ? this.#guard.refuse(call.id) : this.#guard.withdraw(call.id));
    }
    if (!this.#hasLeak) return {};
    return {
      continue: false,
      stopReason: "A tool gave what the policy keeps from the model, and no hook can change it",
    };
  }

  #take(useId: string): OpenCall | undefined {
    const call = this.#open.get(useId);
    this.#open.delete(useId);
    return call;
  }
}

/** A built-in tool's output is taken only in its own shape, so the message stands in for each of its texts. */
const withheldIn = (output: unknown, message: string): unknown =>
  isObject(output)
    ? redactContent(output, [(text, field) => (field && text ? message : text)])
    : [{ type: "text", text: message }];
