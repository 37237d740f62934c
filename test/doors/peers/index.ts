export * as claude from "@anthropic-ai/claude-agent-sdk";
export * as openai from "@openai/agents";
export * as ai from "ai";
